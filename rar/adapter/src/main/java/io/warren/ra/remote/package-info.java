/**
 * Links to a broker in another process, over RabbitMQ's Java client. Deliveries and topology use an
 * {@code Intake} of their link's, and everything that publishes borrows an {@code Outlet}, so a
 * blocked publisher never holds up an acknowledgement. What differs between Warren and RabbitMQ is
 * in a {@code Dialect}. Safe on any thread; each connection has a thread that reads it.
 */
@NullMarked
package io.warren.ra.remote;

import org.jspecify.annotations.NullMarked;
