package io.warren.broker.management;

import io.warren.broker.engine.queue.Place;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which of a queue's ready messages to move.
 *
 * @param most how many at most, from the head
 * @param places only those at these places, unless it is null
 * @param diedIn only those that last died in this queue, unless it is null
 */
public record Selection(long most, @Nullable Set<Place> places, @Nullable String diedIn) {
  public static final Selection ALL = new Selection(Long.MAX_VALUE, null, null);
}
