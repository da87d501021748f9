package io.warren.tests.apps;

import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;

/** A listener that a deployment descriptor configures. */
public class Idle implements AmqpListener {
  @Override
  public void onMessage(AmqpMessage message) {}
}
