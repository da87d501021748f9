/** Message-driven beans on a RabbitMQ, beside Spring's listeners on the same one. */
@NullMarked
package io.warren.bench.remote;

import org.jspecify.annotations.NullMarked;
