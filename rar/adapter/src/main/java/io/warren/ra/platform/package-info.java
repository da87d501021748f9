/**
 * Where the adapter meets the rest of the server: CDI, MicroProfile Health and OpenTelemetry. It
 * runs on the container's threads. A server may lack the last two, so each is named by one class
 * alone, which is loaded only if its API is there.
 */
@NullMarked
package io.warren.ra.platform;

import org.jspecify.annotations.NullMarked;
