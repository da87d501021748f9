package io.warren.ra.link;

import io.warren.broker.message.Message;
import java.time.Duration;

/**
 * A message to publish.
 *
 * @param mandatory whether reaching no queue is an error
 * @param timeout how long it may wait for a broker that is not taking messages
 * @param fromListener whether it comes of a delivery, so that holding it up holds up a consumer
 */
public record Send(
    Link link, Message message, boolean mandatory, Duration timeout, boolean fromListener) {}
