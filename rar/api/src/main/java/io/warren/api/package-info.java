/**
 * All that an application sees of Warren. A message-driven bean implements {@link
 * io.warren.api.AmqpListener}; anything else sends and receives through an {@link
 * io.warren.api.AmqpConnectionFactory}. A connection belongs to one thread at a time, and every
 * other type here is safe on any thread.
 */
@NullMarked
package io.warren.api;

import org.jspecify.annotations.NullMarked;
