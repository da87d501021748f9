package io.warren.broker.store.simulation;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Silences the broker for tests that make it fail thousands of times. */
public final class QuietLog implements BeforeAllCallback, AfterAllCallback {
  private static final Logger BROKER = Logger.getLogger("io.warren.broker");

  @Override
  public void beforeAll(ExtensionContext context) {
    BROKER.setLevel(Level.OFF);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    BROKER.setLevel(null);
  }
}
