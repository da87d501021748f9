/**
 * Makes the engine's state durable with a write-ahead log, segment files and checkpoints. It
 * belongs to the engine thread. The format is described in docs/store-format.md.
 */
@NullMarked
package io.warren.broker.store;

import org.jspecify.annotations.NullMarked;
