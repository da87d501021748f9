package io.warren.broker.store.segment;

import io.warren.broker.message.Message;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;

/** A cursor over the messages in one frame of a segment. */
final class Block {
  /** Small enough to read for one message, large enough to be worth a system call. */
  static final int TARGET_SIZE = 31 << 10;

  /** For messages that expire out of turn, and so will be read one at a time. */
  private static final int SMALL_SIZE = (8 << 10) - 256;

  private final RecordReader in;
  private final long first;
  private long sequence;
  private boolean persistent;
  private long expiresAt;
  private boolean messageUnread;

  Block(long first, byte[] payload) {
    this.first = first;
    this.in = new RecordReader(payload);
  }

  /** Whether a block of this size so far should take one more entry. */
  static boolean hasRoom(int size, Entry next) {
    return size + next.bodySize() < (next.expiresOutOfTurn() ? SMALL_SIZE : TARGET_SIZE);
  }

  static void write(RecordWriter out, long first, Entry entry, Message message) {
    out.number((entry.sequence() - first) << 1 | (entry.persistent() ? 1 : 0));
    out.deadline(entry.expiresAt()).message(message);
  }

  /** Moves to the next message, if there is one. */
  boolean advance() {
    if (messageUnread) {
      in.skipMessage();
    }
    messageUnread = in.hasMore();
    if (messageUnread) {
      long head = in.number();
      sequence = first + (head >>> 1);
      persistent = (head & 1) != 0;
      expiresAt = in.deadline();
    }
    return messageUnread;
  }

  long sequence() {
    return sequence;
  }

  boolean persistent() {
    return persistent;
  }

  /** The current message. Once for each message, instead of {@link #entry}. */
  Message message() {
    messageUnread = false;
    return in.message();
  }

  /** The current message as an entry, with or without its content. Once for each message. */
  Entry entry(Lane lane, boolean withMessage) {
    messageUnread = false;
    Message message = withMessage ? in.message() : null;
    int bodySize = message != null ? message.body().length : in.skipMessage();
    Entry entry = new Entry(lane, sequence, persistent, expiresAt, bodySize);
    entry.message = message;
    return entry;
  }
}
