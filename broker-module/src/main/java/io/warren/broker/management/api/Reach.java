package io.warren.broker.management.api;

import io.warren.broker.amqp.server.ConnectionStatus;
import io.warren.broker.management.Management;
import io.warren.broker.management.http.Caller;
import io.warren.broker.security.Role;
import io.warren.broker.session.Access;

/** Where a tag lets a user see beyond what is their own. */
final class Reach {
  private Reach() {}

  /** Every virtual host for a caller who has the role, and otherwise the caller's own. */
  static Access everywhereFor(Role role, Caller caller) {
    return caller.user().has(role) ? Management.OPERATOR : caller.access();
  }

  static boolean sees(Caller caller, ConnectionStatus connection) {
    return caller.user().has(Role.MONITORING) || connection.user().equals(caller.user().name());
  }
}
