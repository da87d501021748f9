/**
 * A durable timer: a message waits in a queue that nobody reads, expires, and is dead-lettered to
 * the bean that cancels the order.
 */
@NullMarked
package io.warren.examples.unpaidorder;

import org.jspecify.annotations.NullMarked;
