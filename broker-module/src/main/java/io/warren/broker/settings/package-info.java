/** Every setting of the broker, and where its value comes from. Immutable, safe on any thread. */
@NullMarked
package io.warren.broker.settings;

import org.jspecify.annotations.NullMarked;
