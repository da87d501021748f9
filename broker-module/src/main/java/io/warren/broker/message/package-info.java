/** Messages, their properties and field tables: immutable, in wire form, safe on any thread. */
@NullMarked
package io.warren.broker.message;

import org.jspecify.annotations.NullMarked;
