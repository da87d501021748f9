package io.warren.broker.management.api;

import io.warren.broker.engine.queue.Depth;
import io.warren.broker.engine.queue.Traffic;
import io.warren.broker.management.Totals;
import io.warren.broker.management.json.Fields;
import java.util.List;

/** The depths and counters that queues, virtual hosts and the overview have in common. */
final class Figures {
  private Figures() {}

  static Fields depth(Rates rates, Object subject, Depth depth) {
    return rates
        .ofGauges(
            List.of("depth", subject),
            Fields.of("messages", depth.ready() + depth.unacknowledged() + depth.waiting())
                .and("messages_ready", depth.ready())
                .and("messages_unacknowledged", depth.unacknowledged()))
        .and("messages_delayed", depth.waiting())
        .and("message_bytes_ready", depth.readyBytes());
  }

  static Fields stats(Rates rates, Object subject, Traffic traffic) {
    return rates.ofCounters(List.of("stats", subject), counters(traffic.published(), traffic));
  }

  static Fields stats(Rates rates, Object subject, Totals totals) {
    return rates.ofCounters(
        List.of("stats", subject),
        counters(totals.received(), totals.traffic()).and("unroutable", totals.unroutable()));
  }

  private static Fields counters(long published, Traffic traffic) {
    return Fields.of("publish", published)
        .and("deliver_get", traffic.delivered())
        .and("redeliver", traffic.redelivered())
        .and("ack", traffic.acknowledged())
        .and("dead_letter", traffic.deadLettered());
  }
}
