/**
 * What the adapter needs of a broker, wherever it runs. Everything here is safe on any thread, and
 * fails with an {@link io.warren.api.AmqpException}: {@link
 * io.warren.ra.link.BrokerUnavailableException} if nothing happened and it may work later, {@link
 * io.warren.ra.link.OutcomeUnknownException} if it may have happened, and any other if it was
 * refused. An interrupt cuts no call short.
 */
@NullMarked
package io.warren.ra.link;

import org.jspecify.annotations.NullMarked;
