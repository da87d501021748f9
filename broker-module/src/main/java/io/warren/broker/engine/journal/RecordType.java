package io.warren.broker.engine.journal;

import org.jspecify.annotations.Nullable;

/** The first number of every record. These are on users' disks: never change or reuse one. */
public enum RecordType {
  VIRTUAL_HOST(1),
  DELETE_VIRTUAL_HOST(2),
  EXCHANGE(3),
  DELETE_EXCHANGE(4),
  QUEUE(5),
  DELETE_QUEUE(6),
  BIND(7),
  UNBIND(8),
  PUBLISH(9),
  REMOVE(10),
  FAILURES(11),
  PURGE(12),
  PREPARE(13),
  HEURISTIC(14),
  FORGET_BRANCH(15),
  CATALOG_PUT(16),
  CATALOG_REMOVE(17),
  PAUSE(18),
  NEXT_QUEUE_ID(19),
  LANE(20),
  SEEN_IDS(21);

  private static final @Nullable RecordType[] BY_CODE = new RecordType[values().length + 1];

  static {
    for (RecordType type : values()) {
      BY_CODE[type.code] = type;
    }
  }

  final int code;

  RecordType(int code) {
    this.code = code;
  }

  public static RecordType of(int code) {
    RecordType type = code < BY_CODE.length ? BY_CODE[code] : null;
    if (type == null) {
      throw new IllegalStateException("unknown record type " + code);
    }
    return type;
  }
}
