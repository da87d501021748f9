package io.warren.broker.store.checkpoint;

import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import io.warren.broker.store.wal.LogPosition;

/**
 * What the store itself keeps in a checkpoint.
 *
 * @param clean whether the broker stopped here, so that nothing was delivered afterwards
 */
public record CheckpointHeader(LogPosition log, long nextSegment, boolean clean) {
  static CheckpointHeader read(RecordReader in) {
    return new CheckpointHeader(
        new LogPosition(in.number(), in.number(), in.number()), in.number(), in.flag());
  }

  void write(RecordWriter out) {
    out.number(log.epoch()).number(log.generation()).number(log.batch());
    out.number(nextSegment).flag(clean);
  }
}
