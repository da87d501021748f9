package io.warren.bench;

import io.warren.broker.Broker;
import io.warren.broker.settings.Settings;
import java.util.Map;

/** The main class of a {@link BrokerProcess}. Its argument is the delay to add to each sync. */
public final class EmbeddedMain {
  static final String READY = "Started in milliseconds: ";

  private EmbeddedMain() {}

  public static void main(String[] arguments) {
    int delayMillis = Integer.parseInt(arguments[0]);
    long start = System.nanoTime();
    Broker broker =
        Broker.start(
            Settings.resolve(Map.of()),
            disk -> delayMillis == 0 ? disk : SlowDisk.of(disk, delayMillis));
    System.out.println(READY + (System.nanoTime() - start) / 1_000_000);
    broker.gateway().stopped().toCompletableFuture().join();
  }
}
