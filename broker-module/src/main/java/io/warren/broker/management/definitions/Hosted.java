package io.warren.broker.management.definitions;

/** Something in a virtual host. */
public record Hosted<T>(String virtualHost, T item) {}
