/**
 * AMQP 0-9-1 frames, for either end of a connection. Reading and writing them creates no object per
 * frame. A reader or writer belongs to the one thread that serves its connection.
 */
@NullMarked
package io.warren.broker.amqp.codec;

import org.jspecify.annotations.NullMarked;
