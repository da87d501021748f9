/**
 * A small HTTP server with the guards that every request passes: host, origin, login, tag and size.
 * Sockets belong to an event loop of their own; handlers run on worker threads and may block.
 */
@NullMarked
package io.warren.broker.management.http;

import org.jspecify.annotations.NullMarked;
