/**
 * The checksummed frames that every store file is made of, and the records inside them. An instance
 * belongs to one thread at a time.
 */
@NullMarked
package io.warren.broker.store.format;

import org.jspecify.annotations.NullMarked;
