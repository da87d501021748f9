/** A work queue: each job goes to one of several workers. */
@NullMarked
package io.warren.examples.workqueue;

import org.jspecify.annotations.NullMarked;
