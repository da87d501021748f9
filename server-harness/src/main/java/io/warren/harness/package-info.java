/**
 * Real application servers for tests and benchmarks, each in a directory and on loopback ports of
 * its own. One thread drives a server; any thread may call it over HTTP or read its log.
 */
@NullMarked
package io.warren.harness;

import org.jspecify.annotations.NullMarked;
