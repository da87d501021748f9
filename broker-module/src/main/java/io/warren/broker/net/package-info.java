/** What the AMQP and HTTP servers share of Netty. Safe on any thread. */
@NullMarked
package io.warren.broker.net;

import org.jspecify.annotations.NullMarked;
