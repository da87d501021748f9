package io.warren.broker.engine.queue;

import static io.warren.broker.engine.queue.QueueSettings.UNLIMITED;

import io.warren.broker.engine.journal.Journal;
import io.warren.broker.engine.journal.RecordType;
import io.warren.broker.engine.queue.QueueSettings.Overflow;
import io.warren.broker.message.Message;
import io.warren.broker.message.Property;
import io.warren.broker.store.format.RecordReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a queue admits: its length limits, the room promised to transactions, and duplicates. */
public final class Intake {
  private final Queue queue;
  private final Backlog backlog;
  private final @Nullable SeenIds seenIds;
  private long reservedCount;
  private long reservedBytes;

  Intake(Queue queue, Backlog backlog, int deduplicationWindow) {
    this.queue = queue;
    this.backlog = backlog;
    this.seenIds = deduplicationWindow > 0 ? new SeenIds(deduplicationWindow) : null;
  }

  /** Whether {@code reject-publish} turns away one more message. */
  public boolean refuses(Message message) {
    return queue.settings().overflow() != Overflow.DROP_HEAD && isFullFor(message);
  }

  /** Whether one more message would be refused, or push another out. */
  public boolean isFullFor(Message message) {
    return exceedsLimits(reservedCount + 1, reservedBytes + message.body().length);
  }

  /** Sets room aside for a transaction's message, or with a sign of -1 gives it up. */
  public void reserve(Message message, int sign) {
    reservedCount += sign;
    reservedBytes += (long) sign * message.body().length;
  }

  public boolean hasSeen(Message message) {
    String messageId = seenIds == null ? null : message.properties().get(Property.MESSAGE_ID);
    return seenIds != null && messageId != null && seenIds.contains(messageId);
  }

  void remember(Message message, boolean persistent) {
    String messageId = seenIds == null ? null : message.properties().get(Property.MESSAGE_ID);
    if (seenIds != null && messageId != null) {
      seenIds.add(messageId, persistent);
    }
  }

  boolean mustDropHead() {
    return queue.settings().overflow() == Overflow.DROP_HEAD && exceedsLimits(0, 0);
  }

  void checkpoint(Journal out) {
    if (seenIds != null) {
      seenIds.write(() -> out.record(RecordType.SEEN_IDS).number(queue.id()));
    }
  }

  void restoreSeenIds(RecordReader in) {
    Objects.requireNonNull(seenIds).restore(in);
  }

  private boolean exceedsLimits(long moreMessages, long moreBytes) {
    QueueSettings settings = queue.settings();
    return (settings.maxLength() != UNLIMITED
            && backlog.readyCount() + moreMessages > settings.maxLength())
        || (settings.maxLengthBytes() != UNLIMITED
            && backlog.readyBytes() + moreBytes > settings.maxLengthBytes());
  }
}
