package io.warren.broker.management.definitions;

import io.warren.broker.error.BrokerException;
import java.util.ArrayList;
import java.util.List;

/** Collects what is wrong with definitions, so that one refusal can name it all. */
public final class Problems {
  private static final int MAX_SHOWN = 50;

  private final List<String> shown = new ArrayList<>();
  private int count;

  public void add(String problem) {
    if (count++ < MAX_SHOWN) {
      shown.add(problem);
    }
  }

  /** Runs a check and notes its refusal, after the prefix. */
  public void check(String prefix, Runnable check) {
    try {
      check.run();
    } catch (BrokerException e) {
      add(prefix + e.reason());
    } catch (IllegalArgumentException e) {
      add(prefix + e.getMessage());
    }
  }

  /** Throws an {@link IllegalArgumentException} if there are any. */
  public void refuse() {
    if (count > 0) {
      throw new IllegalArgumentException(
          "nothing was imported:\n- "
              + String.join("\n- ", shown)
              + (count > MAX_SHOWN ? "\n- and " + (count - MAX_SHOWN) + " more" : ""));
    }
  }
}
