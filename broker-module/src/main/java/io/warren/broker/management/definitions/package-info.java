/**
 * What operators define, as immutable values, and its JSON in RabbitMQ's definitions format. Safe
 * on any thread, but reading a password hashes it, which is slow.
 */
@NullMarked
package io.warren.broker.management.definitions;

import org.jspecify.annotations.NullMarked;
