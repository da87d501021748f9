/** The broker's figures for Prometheus, and its figures and operations for JMX. Any thread. */
@NullMarked
package io.warren.broker.management.metrics;

import org.jspecify.annotations.NullMarked;
