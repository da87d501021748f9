package io.warren.ra;

import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a container of its own, with an empty durable queue {@code q}. */
@Timeout(120)
public abstract class ContainerTest {
  protected static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir protected Path directory;
  protected Container container;

  @BeforeEach
  void startContainer() throws Exception {
    container = new Container(directory);
    container.fill("q");
  }

  @AfterEach
  void stopContainer() {
    container.close();
  }

  protected void restartWith(String settings) throws Exception {
    container.close();
    container = new Container(directory, settings);
  }

  protected static ConditionFactory eventually() {
    return Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5));
  }
}
