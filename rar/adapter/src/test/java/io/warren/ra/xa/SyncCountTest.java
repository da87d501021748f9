package io.warren.ra.xa;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpSender;
import io.warren.broker.store.format.Frame;
import io.warren.ra.BeanFactory;
import io.warren.ra.ContainerTest;
import io.warren.ra.Jta;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a transaction costs, read from the log, where each batch is one sync. */
class SyncCountTest extends ContainerTest {
  private static final int MESSAGES = 20;
  private static final AmqpMessage MESSAGE = AmqpMessage.ofText("m");
  private static final String FIRST_LOG = "log-0000000000000001";
  private static final int FRAME_LENGTH_OFFSET = 8;

  private long syncsDuring(Executable work) throws Throwable {
    long before = batchesWithRecords();
    work.execute();
    return batchesWithRecords() - before;
  }

  /** The log adds an empty batch after any pause, which no transaction waits for. */
  private long batchesWithRecords() throws IOException {
    ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(directory.resolve(FIRST_LOG)));
    long batches = 0;
    for (int offset = 0; offset < log.limit(); ) {
      int length = log.getInt(offset + FRAME_LENGTH_OFFSET);
      batches += length > 0 ? 1 : 0;
      offset += (int) Frame.sizeOf(length);
    }
    return batches;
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
