/** Queues: order, dispatch, expiry, limits and retries. It belongs to the engine thread. */
@NullMarked
package io.warren.broker.engine.queue;

import org.jspecify.annotations.NullMarked;
