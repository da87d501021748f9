package io.warren.ra.inbound;

import io.warren.broker.message.Message;
import io.warren.ra.link.Link;
import io.warren.ra.link.Received;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * Catches messages that kill the JVM. Nothing can be recorded after such a delivery, so a suspect,
 * which is a redelivered message that was not seen to fail, has its failure recorded beforehand.
 * That also charges the messages that run beside a killer. So a suspect's last attempt runs with no
 * other suspect in the JVM, and a crash then is its own.
 */
final class Suspects {
  private static final ReadWriteLock COMPANY = new ReentrantReadWriteLock(true);

  /** A bean that hangs must not stop the others for good. */
  private static final long MAX_WAIT_SECONDS = 30;

  /** One that is forgotten is merely treated with more care than it needs. */
  private static final int REMEMBERED = 16_384;

  private final int limit;

  /** Counts the messages that were sent back for a retry, by fingerprint, oldest first. */
  private final Map<Integer, Integer> seenFailing = new LinkedHashMap<>();

  Suspects(RetryPolicy policy) {
    // The first recorded crash may always be somebody else's.
    limit = Math.max(2, policy.maxAttempts());
  }

  void failed(Received received, int failures) {
    int fingerprint = fingerprint(received.message(), failures);
    synchronized (seenFailing) {
      seenFailing.merge(fingerprint, 1, Integer::sum);
      if (seenFailing.size() > REMEMBERED) {
        seenFailing.remove(seenFailing.keySet().iterator().next());
      }
    }
  }

  /** Decides whether a message is a suspect, the first time that it is about to be delivered. */
  void examine(Pending pending) {
    if (!pending.examined) {
      pending.examined = true;
      pending.suspect = pending.received.redelivered() && !wasSeenFailing(pending.received);
    }
  }

  private boolean wasSeenFailing(Received received) {
    if (received.failures() == 0) {
      return false;
    }
    int fingerprint = fingerprint(received.message(), received.failures());
    synchronized (seenFailing) {
      boolean seen = seenFailing.containsKey(fingerprint);
      seenFailing.computeIfPresent(fingerprint, (key, count) -> count == 1 ? null : count - 1);
      return seen;
    }
  }

  private static int fingerprint(Message message, int failures) {
    return 31 * (31 * Arrays.hashCode(message.body()) + message.routingKey().hashCode()) + failures;
  }

  boolean isConvicted(Pending pending) {
    return pending.suspect && pending.failures >= limit;
  }

  /** Makes and settles a delivery, with the precautions that its suspects need. */
  <T> T guard(List<Pending> batch, Link link, Supplier<T> delivery) throws InterruptedException {
    boolean anySuspect = false;
    for (Pending pending : batch) {
      anySuspect |= pending.suspect;
    }
    if (!anySuspect) {
      return delivery.get();
    }
    boolean lastAttempt = batch.get(0).failures + 1 >= limit;
    Lock lock = lastAttempt ? COMPANY.writeLock() : COMPANY.readLock();
    boolean locked = lock.tryLock(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
    try {
      for (Pending pending : batch) {
        if (pending.suspect) {
          pending.charged = true;
          pending.received.recordFailures(pending.failures + 1);
        }
      }
      link.sync();
      return delivery.get();
    } finally {
      if (locked) {
        lock.unlock();
      }
    }
  }
}
