package io.warren.broker.engine;

import io.warren.broker.session.Session;

/** How many consumers a session has, and how many deliveries it has yet to settle. */
public record SessionLoad(int consumers, int unsettled) {
  public static SessionLoad of(Session session) {
    return ((EngineSession) session).load();
  }
}
