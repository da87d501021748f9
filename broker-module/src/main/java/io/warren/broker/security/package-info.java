/** Who may log in and what they may do. Password checks run off the engine thread. */
@NullMarked
package io.warren.broker.security;

import org.jspecify.annotations.NullMarked;
