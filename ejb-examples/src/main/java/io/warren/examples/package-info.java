/**
 * Example applications, one a package, and the plain-text web front that runs them. The container
 * owns every thread.
 */
@NullMarked
package io.warren.examples;

import org.jspecify.annotations.NullMarked;
