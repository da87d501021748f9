package io.warren.examples.rpc;

/** The request. */
public record Enquiry(int quantity, String product) {}
