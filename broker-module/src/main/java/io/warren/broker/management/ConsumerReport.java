package io.warren.broker.management;

import io.warren.broker.session.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * A consumer at one moment.
 *
 * @param channel null for one in the broker's own process, such as a message-driven bean
 */
public record ConsumerReport(
    String virtualHost,
    Subscription subscription,
    int prefetch,
    int unacknowledged,
    boolean active,
    @Nullable ChannelReport channel) {}
