/** One mechanism for AMQP, local and XA transactions. It belongs to the engine thread. */
@NullMarked
package io.warren.broker.engine.transaction;

import org.jspecify.annotations.NullMarked;
