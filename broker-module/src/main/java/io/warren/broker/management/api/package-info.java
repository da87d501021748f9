/**
 * RabbitMQ's management API and Warren's additions: which path calls which operation, under which
 * tag, and the JSON of each. Handlers run on the HTTP server's workers.
 */
@NullMarked
package io.warren.broker.management.api;

import org.jspecify.annotations.NullMarked;
