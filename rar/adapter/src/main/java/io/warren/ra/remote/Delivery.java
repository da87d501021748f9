package io.warren.ra.remote;

import io.warren.broker.message.Message;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Received;
import java.util.List;

/** A delivery, bound to the connection that brought it: its tag means nothing on any other. */
abstract class Delivery implements Received {
  final Intake intake;
  final long tag;
  private final boolean redelivered;
  private final Message message;
  private final int failures;

  Delivery(Intake intake, long tag, boolean redelivered, Message message, int failures) {
    this.intake = intake;
    this.tag = tag;
    this.redelivered = redelivered;
    this.message = message;
    this.failures = failures;
  }

  static List<Delivery> in(Changes changes) {
    return changes.acknowledgements().stream().map(Delivery.class::cast).toList();
  }

  /** Lets the broker take them back, because nobody here knows whether they are settled. */
  static void abandon(List<Delivery> deliveries) {
    deliveries.forEach(each -> each.intake.wire.cut("a transaction was left in doubt"));
  }

  @Override
  public final Message message() {
    return message;
  }

  @Override
  public final boolean redelivered() {
    return redelivered;
  }

  @Override
  public final int failures() {
    return failures;
  }

  final void settle(Wire.Action settlement) {
    if (intake.forget(this)) {
      intake.post(settlement);
    }
  }
}
