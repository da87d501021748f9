/**
 * The pooled connections that applications send and receive with. A connection belongs to the
 * thread that borrowed it; the container may clean it up or destroy it from another.
 */
@NullMarked
package io.warren.ra.outbound;

import org.jspecify.annotations.NullMarked;
