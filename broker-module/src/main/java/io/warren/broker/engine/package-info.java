/**
 * Virtual hosts and the sessions that use them, by RabbitMQ's rules. Everything here belongs to the
 * engine thread.
 */
@NullMarked
package io.warren.broker.engine;

import org.jspecify.annotations.NullMarked;
