/**
 * Transactions. Their work is gathered in the adapter, and reaches the broker in one piece at
 * commit or prepare. Safe on any thread, because a transaction manager calls from several.
 */
@NullMarked
package io.warren.ra.xa;

import org.jspecify.annotations.NullMarked;
