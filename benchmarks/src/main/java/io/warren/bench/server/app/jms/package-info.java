/** The benchmark application's beans for WildFly's own Artemis. */
@NullMarked
package io.warren.bench.server.app.jms;

import org.jspecify.annotations.NullMarked;
