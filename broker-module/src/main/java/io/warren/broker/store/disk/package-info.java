/**
 * The only code that touches the file system. Only the broker's own threads call it, because an
 * interrupt closes a channel for everyone.
 */
@NullMarked
package io.warren.broker.store.disk;

import org.jspecify.annotations.NullMarked;
