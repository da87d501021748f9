package io.warren.examples.rpc;

import java.math.BigDecimal;

/** The reply. */
public record Quote(BigDecimal total) {}
