/** Benchmarks inside an application server, through the applications under it. */
@NullMarked
package io.warren.bench.server;

import org.jspecify.annotations.NullMarked;
