package io.warren.broker.store.simulation;

import io.warren.broker.engine.Names;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.QueueDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The simulation's queues, each with one feature to keep through a crash. */
enum QueueKind {
  PLAIN,
  RANKED,
  BRIEF,
  COUNTED,
  UNIQUE,
  /** Not durable. */
  SCRATCH,
  DEAD,
  /** Where the delayed exchange holds messages. */
  DELAYED,
  /** Where they go afterwards. */
  DUE,
  PARKED;

  /**
   * The clock creeps, and now and then jumps to the next day. Deadlines lie half-way, so they all
   * pass in jumps, and the model need not know when the engine's timers ring.
   */
  static final long DAY = 86_400_000;

  static final long BRIEF_TTL = DAY * 3 / 2;
  static final int DELIVERY_LIMIT = 2;
  static final int WINDOW = 6;

  /** Those that clients publish to, bind and delete. */
  static final List<QueueKind> TARGETS = List.of(PLAIN, RANKED, BRIEF, COUNTED, UNIQUE, SCRATCH);

  String queue() {
    return this == PARKED ? Names.PARKED : name();
  }

  boolean deadLetters() {
    return this == PLAIN || this == RANKED || this == BRIEF || this == UNIQUE;
  }

  QueueDefinition definition() {
    Map<String, Object> all =
        new HashMap<>(
            switch (this) {
              case RANKED -> Map.of("x-max-priority", 3);
              case BRIEF -> Map.of("x-message-ttl", BRIEF_TTL);
              case COUNTED -> Map.of("x-queue-type", "quorum", "x-delivery-limit", DELIVERY_LIMIT);
              case UNIQUE -> Map.of("x-deduplication-window", WINDOW);
              default -> Map.of();
            });
    if (deadLetters()) {
      all.put("x-dead-letter-exchange", "");
      all.put("x-dead-letter-routing-key", DEAD.queue());
    }
    return new QueueDefinition(queue(), this != SCRATCH, false, false, FieldTable.of(all));
  }
}
