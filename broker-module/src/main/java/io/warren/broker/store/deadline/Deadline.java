package io.warren.broker.store.deadline;

/** A time at which one message of one lane needs attention. Ties keep the lane's order. */
public record Deadline(long time, long lane, long sequence) implements Comparable<Deadline> {
  @Override
  public int compareTo(Deadline other) {
    if (time != other.time) {
      return Long.compare(time, other.time);
    }
    return lane != other.lane
        ? Long.compare(lane, other.lane)
        : Long.compare(sequence, other.sequence);
  }
}
