package io.warren.examples.gateway;

import java.time.Instant;

/** What the gateway saw. It travels as JSON. */
public record RequestRecord(String request, Instant receivedAt) {}
