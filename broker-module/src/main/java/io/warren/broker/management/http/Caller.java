package io.warren.broker.management.http;

import io.warren.broker.security.User;
import io.warren.broker.session.Access;

/** Who has logged in for a request. */
public record Caller(User user, Access access) {}
