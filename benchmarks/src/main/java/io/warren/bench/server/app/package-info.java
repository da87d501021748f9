/** What the two benchmark applications share. It runs in the server. */
@NullMarked
package io.warren.bench.server.app;

import org.jspecify.annotations.NullMarked;
