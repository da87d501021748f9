/**
 * Delivery to message-driven beans. A link's thread fills an {@code Inbox}, threads of the
 * container's work manager empty it, and the adapter's timer wakes what has to wait. The inbox's
 * lock guards what they share.
 */
@NullMarked
package io.warren.ra.inbound;

import org.jspecify.annotations.NullMarked;
