package io.warren.broker.store.checkpoint;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.format.DamageException;
import io.warren.broker.store.format.FoundFrame;
import io.warren.broker.store.format.Loss;
import io.warren.broker.store.format.RecordHandler;
import java.io.IOException;
import java.util.function.Consumer;

/** Reads what is left of a checkpoint. Each frame holds whole records, so any can be skipped. */
public final class CheckpointSalvage {
  private CheckpointSalvage() {}

  /** Says whether nothing was missing. */
  public static boolean replay(Disk disk, RecordHandler handler, Consumer<Loss> losses)
      throws IOException {
    try (DiskFile file = disk.open(CheckpointReader.NAME)) {
      boolean whole = true;
      long offset = CheckpointReader.FIRST_RECORDS;
      for (long number = 1; ; number++) {
        long least = number;
        FoundFrame found =
            FoundFrame.search(
                file, offset, it -> it.owner() == CheckpointReader.OWNER && it.number() >= least);
        if (found == null || found.offset() > offset || found.frame().number() > number) {
          whole = false;
          losses.accept(
              new Loss(
                  new DamageException(file.path(), offset, "a frame is missing or altered"),
                  "The definitions, prepared transactions and short queues in it are lost."));
        }
        if (found == null || found.payload().length == 0) {
          return whole;
        }
        handler.applyAll(found.payload(), file.path(), found.offset());
        number = found.frame().number();
        offset = found.end();
      }
    }
  }
}
