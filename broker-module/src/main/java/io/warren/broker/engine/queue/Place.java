package io.warren.broker.engine.queue;

import io.warren.broker.store.segment.Entry;

/** Where a message stands in its queue. It keeps that place for as long as it is there. */
public record Place(int priority, long sequence) implements Comparable<Place> {
  public static final Place FIRST = new Place(255, 0);
  public static final Place LAST = new Place(0, Long.MAX_VALUE);

  public static Place of(Entry entry) {
    return new Place(Queues.priorityOf(entry.lane().id()), entry.sequence());
  }

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if the text is not of that form
   */
  public static Place parse(String text) {
    if (!text.matches("\\d{1,3}-\\d{1,18}")) {
      throw new IllegalArgumentException("'" + text + "' is not the id of a browsed message");
    }
    String[] parts = text.split("-", -1);
    return new Place(Integer.parseInt(parts[0]), Long.parseLong(parts[1]));
  }

  public Place next() {
    return new Place(priority, sequence + 1);
  }

  /** Higher priorities come first. */
  @Override
  public int compareTo(Place other) {
    return priority != other.priority
        ? Integer.compare(other.priority, priority)
        : Long.compare(sequence, other.sequence);
  }

  @Override
  public String toString() {
    return priority + "-" + sequence;
  }
}
