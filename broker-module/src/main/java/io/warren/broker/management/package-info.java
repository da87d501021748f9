/**
 * The one implementation of everything an operator can do, which HTTP, JMX and application servers
 * call. Public methods may be called on any thread but the engine's: they go to the engine, wait
 * until a change is on disk, and refuse with a {@link io.warren.broker.error.BrokerException} or an
 * {@link IllegalArgumentException}. Permissions are checked here; tags belong to the HTTP API.
 */
@NullMarked
package io.warren.broker.management;

import org.jspecify.annotations.NullMarked;
