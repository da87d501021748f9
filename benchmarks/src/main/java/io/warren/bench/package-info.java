/** Runs Warren and a peer in turn on the same work, and prints the medians as a table. */
@NullMarked
package io.warren.bench;

import org.jspecify.annotations.NullMarked;
