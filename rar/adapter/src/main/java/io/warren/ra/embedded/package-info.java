/**
 * Links to the broker in this process. Callers on any thread hand tasks to the engine thread, which
 * owns every session and whatever is not marked otherwise.
 */
@NullMarked
package io.warren.ra.embedded;

import org.jspecify.annotations.NullMarked;
