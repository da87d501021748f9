/** How the broker refuses a request, in AMQP's terms. Safe on any thread. */
@NullMarked
package io.warren.broker.error;

import org.jspecify.annotations.NullMarked;
