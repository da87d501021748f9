package io.warren.broker.session;

/** The result of a get, with the number of ready messages left behind it. */
public record Fetched(Delivery delivery, long remaining) {}
