/**
 * The AMQP 0-9-1 server: turns frames into calls on a session, and back. Everything here belongs to
 * the engine thread, which also carries the sockets.
 */
@NullMarked
package io.warren.broker.amqp.server;

import org.jspecify.annotations.NullMarked;
