/** The benchmark application's beans for Warren. */
@NullMarked
package io.warren.bench.server.app.warren;

import org.jspecify.annotations.NullMarked;
