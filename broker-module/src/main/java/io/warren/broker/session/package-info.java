/**
 * The one transport-free way into the engine, shared by the AMQP server and the resource adapter.
 * Unless a method says otherwise, it is called on the engine thread ({@link
 * io.warren.broker.session.Gateway#executor}), returns at once, and refuses with a {@link
 * io.warren.broker.error.BrokerException}. Listeners are called on that thread, and must neither
 * block nor call back into the engine before they return.
 */
@NullMarked
package io.warren.broker.session;

import org.jspecify.annotations.NullMarked;
