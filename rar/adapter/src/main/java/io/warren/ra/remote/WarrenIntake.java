package io.warren.ra.remote;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.DeathReason;
import io.warren.broker.session.Topology;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Receiver;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Deliveries from a Warren, which counts, delays and dead-letters as the embedded broker does. */
final class WarrenIntake extends Intake {
  private static final String FAILURES = "x-warren-failures";

  final String token;
  final String brokerId;
  private final Extension extension;
  private final Topology topology;

  WarrenIntake(Wire wire) throws IOException {
    super(wire);
    topology = new ChannelTopology(wire);
    extension = new Extension(channel);
    Extension.Answer hello = extension.ask("hello", Map.of()).accepted();
    token = hello.text("token");
    brokerId = hello.text("broker");
  }

  @Override
  Topology topology() {
    return topology;
  }

  @Override
  void arrange(Demand demand, Receiver receiver) throws IOException {
    extension.tell("limit", Map.of("bytes", demand.prefetchBytes()));
  }

  @Override
  void sync() {
    wire.call(Deadline.usual(), () -> extension.ask("sync", Map.of())).accepted();
  }

  @Override
  Delivery delivery(String queue, long tag, boolean redelivered, Message message) {
    MessageProperties properties = message.properties();
    FieldValue failures = properties.header(FAILURES);
    if (failures == null) {
      return new Held(tag, redelivered, message, 0);
    }
    FieldTable others = properties.headers().without(FAILURES);
    return new Held(
        tag,
        redelivered,
        message.withProperties(properties.with(Property.HEADERS, others.isEmpty() ? null : others)),
        Objects.requireNonNull(failures.asInteger()).intValue());
  }

  private final class Held extends Delivery {
    Held(long tag, boolean redelivered, Message message, int failures) {
      super(WarrenIntake.this, tag, redelivered, message, failures);
    }

    @Override
    public void recordFailures(int failures) {
      post(() -> extension.tell("record-failures", Map.of("tag", tag, "failures", failures)));
    }

    @Override
    public void acknowledge() {
      settle(() -> channel.basicAck(tag, false));
    }

    @Override
    public void requeue() {
      settle(() -> channel.basicReject(tag, true));
    }

    @Override
    public void release() {
      settle(() -> extension.tell("release", Map.of("tag", tag)));
    }

    @Override
    public void retry(int failures, long delayMillis) {
      Map<String, Object> arguments =
          Map.of("tag", tag, "failures", failures, "delay", delayMillis);
      settle(() -> extension.tell("retry", arguments));
    }

    @Override
    public void deadLetter(DeathReason reason, FieldTable headers) {
      Map<String, Object> arguments =
          Map.of("tag", tag, "reason", reason.label(), "headers", ClientTypes.toClient(headers));
      settle(() -> extension.tell("dead-letter", arguments));
    }
  }
}
