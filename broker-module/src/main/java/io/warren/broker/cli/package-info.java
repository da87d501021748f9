/** The {@code warren} command. Each subcommand runs on the main thread. */
@NullMarked
package io.warren.broker.cli;

import org.jspecify.annotations.NullMarked;
