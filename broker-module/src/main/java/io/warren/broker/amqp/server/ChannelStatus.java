package io.warren.broker.amqp.server;

import io.warren.broker.session.Session;

/**
 * A channel at one moment.
 *
 * @param session identifies it to the engine, which knows its consumers and deliveries
 */
public record ChannelStatus(
    int number,
    Session session,
    boolean confirming,
    boolean transactional,
    int prefetchPerConsumer,
    int prefetchPerChannel,
    long published,
    long unconfirmed,
    long returned,
    long delivered) {}
