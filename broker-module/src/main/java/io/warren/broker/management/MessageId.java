package io.warren.broker.management;

import io.warren.broker.engine.queue.Place;

/**
 * Names a browsed message. Its place alone would not do: a queue that is declared anew, or has lost
 * transient messages in a restart, gives the same places to other messages.
 *
 * @param queueStamp differs for every queue and every run of the broker
 */
public record MessageId(long queueStamp, Place place) {

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException if the text is not of that form
   */
  public static MessageId parse(String text) {
    if (!text.matches("[0-9a-f]{1,16}-.+")) {
      throw new IllegalArgumentException("'" + text + "' is not the id of a browsed message");
    }
    String[] parts = text.split("-", 2);
    return new MessageId(Long.parseUnsignedLong(parts[0], 16), Place.parse(parts[1]));
  }

  @Override
  public String toString() {
    return Long.toHexString(queueStamp) + "-" + place;
  }
}
