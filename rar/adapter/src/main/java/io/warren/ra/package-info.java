/**
 * The resource adapter, which starts and stops the broker with the application server. Safe on any
 * thread.
 */
@NullMarked
package io.warren.ra;

import org.jspecify.annotations.NullMarked;
