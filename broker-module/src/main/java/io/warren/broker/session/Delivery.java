package io.warren.broker.session;

import io.warren.broker.message.Message;

/**
 * A message handed to a session.
 *
 * @param tag names it when it is settled; counts from 1 in each session
 * @param redelivered whether it may have been delivered before, which after a crash is true of
 *     every recovered message
 * @param failures how many earlier deliveries are on record as failed
 */
public record Delivery(long tag, Message message, boolean redelivered, int failures) {}
