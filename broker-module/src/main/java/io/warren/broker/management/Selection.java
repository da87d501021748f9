package io.warren.broker.management;

import io.warren.broker.engine.queue.Place;
import java.util.Comparator;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a queue's ready messages to move or discard.
 *
 * @param most how many at most, from the head
 * @param ids only these, unless it is null
 * @param diedIn only those that last died in this queue, unless it is null
 * @param from only those at or behind this place
 */
public record Selection(
    long most, @Nullable Set<MessageId> ids, @Nullable String diedIn, Place from) {
  public static final Selection ALL = new Selection(Long.MAX_VALUE, null, null, Place.FIRST);

  Place first() {
    return ids == null
        ? from
        : ids.stream()
            .map(MessageId::place)
            .filter(place -> place.compareTo(from) >= 0)
            .min(Comparator.naturalOrder())
            .orElse(Place.LAST);
  }

  Place last() {
    return ids == null
        ? Place.LAST
        : ids.stream().map(MessageId::place).max(Comparator.naturalOrder()).orElse(Place.FIRST);
  }
}
