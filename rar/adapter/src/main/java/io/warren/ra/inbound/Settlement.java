package io.warren.ra.inbound;

import io.warren.broker.message.FieldTable;
import io.warren.broker.session.DeathReason;
import io.warren.ra.link.Causes;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Applies a bean's retry policy. Each method returns how many milliseconds the messages have to
 * wait in the inbox before they are delivered again, or nothing if they have left it.
 */
final class Settlement {
  private static final System.Logger LOG = System.getLogger(Settlement.class.getName());

  private static final OptionalLong SETTLED = OptionalLong.empty();
  private static final long UNAVAILABLE_MILLIS = 1000;
  private static final int MAX_EXCEPTION_CHARS = 2000;

  private final Plan plan;
  private final String bean;
  private final Suspects suspects;

  Settlement(Plan plan, String bean, Suspects suspects) {
    this.plan = plan;
    this.bean = bean;
    this.suspects = suspects;
  }

  OptionalLong settle(List<Pending> batch, Outcome outcome) {
    return switch (outcome.kind()) {
      case COMMITTED, IN_DOUBT -> SETTLED;
      case RETURNED -> {
        batch.forEach(pending -> pending.received.acknowledge());
        yield SETTLED;
      }
      case UNAVAILABLE -> {
        batch.forEach(Pending::refund);
        yield OptionalLong.of(UNAVAILABLE_MILLIS);
      }
      case FAILED, REJECTED -> batch.size() > 1 ? halve(batch) : fail(batch.get(0), outcome);
    };
  }

  private static OptionalLong halve(List<Pending> batch) {
    for (Pending pending : batch) {
      pending.refund();
      pending.batchLimit = (batch.size() + 1) / 2;
    }
    return OptionalLong.of(0);
  }

  private OptionalLong fail(Pending pending, Outcome outcome) {
    int failures = ++pending.failures;
    pending.charged = false;
    pending.suspect = false;
    pending.batchLimit = 1;
    if (outcome.kind() == Outcome.Kind.REJECTED) {
      return deadLetter(pending, DeathReason.REJECTED, "it was rejected", outcome.cause());
    } else if (failures >= plan.retry().maxAttempts()) {
      String reason = outcome.cause() == null ? "its transaction rolled back" : "it failed";
      return deadLetter(pending, DeathReason.DELIVERY_LIMIT, reason, outcome.cause());
    }
    long delay = plan.retry().delayMillis(failures);
    LOG.log(Level.DEBUG, () -> bean + " failed attempt " + failures, outcome.cause());
    if (plan.order().isRequested()) {
      // In the queue, later messages would pass it.
      pending.received.recordFailures(failures);
      return OptionalLong.of(delay);
    }
    suspects.failed(pending.received, failures);
    pending.received.retry(failures, delay);
    return SETTLED;
  }

  OptionalLong convict(Pending pending) {
    return deadLetter(
        pending,
        DeathReason.DELIVERY_LIMIT,
        "the server died while delivering it, or other consumers spent its attempts",
        null);
  }

  private OptionalLong deadLetter(
      Pending pending, DeathReason death, String reason, @Nullable Throwable cause) {
    Map<String, Object> headers = new LinkedHashMap<>();
    headers.put("x-warren-listener", bean);
    headers.put("x-warren-attempts", pending.failures);
    headers.put("x-warren-reason", reason);
    if (cause != null) {
      headers.put("x-warren-exception", describe(cause));
    }
    pending.received.deadLetter(death, FieldTable.of(headers));
    LOG.log(
        Level.WARNING,
        "{0} gave up on a message from queue ''{1}'' at attempt {2}, because {3}. It is"
            + " dead-lettered or parked.",
        bean,
        plan.queue(),
        pending.failures,
        reason);
    return SETTLED;
  }

  /** The exception without the container's wrappers, and its root cause. */
  private static String describe(Throwable failure) {
    List<Throwable> chain = Causes.of(failure).toList();
    Throwable own =
        chain.stream()
            .filter(each -> !each.getClass().getName().matches("jakarta\\.(ejb|resource)\\..*"))
            .findFirst()
            .orElse(failure);
    Throwable root = chain.get(chain.size() - 1);
    String text = own.toString();
    if (!text.contains(root.toString())) {
      text += "; caused by " + root;
    }
    return text.length() > MAX_EXCEPTION_CHARS ? text.substring(0, MAX_EXCEPTION_CHARS) : text;
  }
}
