/**
 * The engine's one thread, its clock and its helpers, behind an interface that a simulation can
 * replace.
 */
@NullMarked
package io.warren.broker.loop;

import org.jspecify.annotations.NullMarked;
