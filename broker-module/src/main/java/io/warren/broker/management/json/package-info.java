/** JSON, the only place that touches Jackson, so that it loads on first use. Any thread. */
@NullMarked
package io.warren.broker.management.json;

import org.jspecify.annotations.NullMarked;
