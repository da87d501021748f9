/** An order that is saved with JPA and published in one transaction: both happen, or neither. */
@NullMarked
package io.warren.examples.order;

import org.jspecify.annotations.NullMarked;
