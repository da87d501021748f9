package io.warren.broker.management;

import io.warren.broker.session.ExchangeDefinition;

/**
 * An exchange at one moment.
 *
 * @param delayed how many messages it is holding back
 */
public record ExchangeReport(String virtualHost, ExchangeDefinition definition, long delayed) {}
