package io.warren.ra.xa;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpSender;
import io.warren.ra.BeanFactory;
import io.warren.ra.ContainerTest;
import io.warren.ra.Jta;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** What a transaction costs, as the JVM's flight recorder sees the data directory. */
class SyncCountTest extends ContainerTest {
  private static final int MESSAGES = 20;
  private static final AmqpMessage MESSAGE = AmqpMessage.ofText("m");

  @TempDir Path recordings;

  private long syncsDuring(Executable work) throws Throwable {
    Path file = recordings.resolve("syncs.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      work.execute();
      recording.dump(file);
    }
    String data = directory.getFileName().toString();
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> String.valueOf(event.getString("path")).contains(data))
        .count();
  }

  @Test
  void aBeanThatConsumesAndPublishesCommitsWithOneSync() throws Throwable {
    AmqpSender sender = container.factory().sender();
    Semaphore turns = new Semaphore(0);
    // One message more, whose arrival shows that the one before it has committed.
    CountDownLatch arrivals = new CountDownLatch(MESSAGES + 1);
    container.fill("in", Collections.nCopies(MESSAGES + 1, "m").toArray(String[]::new));
    BeanFactory relay =
        BeanFactory.of(
            message -> {
              arrivals.countDown();
              turns.acquireUninterruptibly();
              sender.send("q", message);
              sender.send("q", message);
            });
    container.deploy(relay, "queue=in", "concurrency=1");

    long syncs =
        syncsDuring(
            () -> {
              turns.release(MESSAGES);
              arrivals.await();
            });

    int sent = container.drain("q").size();
    turns.release();
    assertThat(sent).isEqualTo(2 * MESSAGES);
    assertThat(syncs).isEqualTo(MESSAGES);
  }

  @Test
  void twoPhasesTakeTwoSyncs() throws Throwable {
    Jta transaction = Jta.begin();
    container.factory().sender().send("q", MESSAGE);
    transaction.leaveInDoubt();

    assertThat(syncsDuring(transaction::complete)).isOne();
    var resource = container.managedConnection().getXAResource();
    assertThat(syncsDuring(() -> resource.commit(transaction.xid, false))).isOne();
  }

  @Test
  void aTransactionThatChangedNothingTakesNone() throws Throwable {
    Jta transaction = Jta.begin();
    try (AmqpConnection connection = container.connect()) {
      assertThat(connection.receive("q", ZERO)).isEmpty();
    }

    assertThat(syncsDuring(transaction::complete)).isZero();
  }
}
