/** Benchmarks over TCP, with a lean client on Warren's codec. Each connection has one thread. */
@NullMarked
package io.warren.bench.wire;

import org.jspecify.annotations.NullMarked;
