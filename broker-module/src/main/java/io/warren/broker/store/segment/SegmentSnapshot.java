package io.warren.broker.store.segment;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The segments that one checkpoint names, at the lengths they had, and those that it frees. */
public final class SegmentSnapshot {
  private record Included(Segment segment, String name, long length, boolean synced) {}

  private final SegmentFiles files;
  private final List<Included> included = new ArrayList<>();
  private final List<String> obsolete;
  private final long obsoleteBytes;

  SegmentSnapshot(SegmentFiles files, List<String> obsolete, long obsoleteBytes) {
    this.files = files;
    this.obsolete = obsolete;
    this.obsoleteBytes = obsoleteBytes;
  }

  void include(Segment segment) {
    segment.inCheckpoint = true;
    String name = SegmentFiles.FILES.name(segment.id);
    included.add(
        new Included(segment, name, segment.length, segment.syncedLength == segment.length));
  }

  /** The files' lengths by name. */
  public Map<String, Long> lengths() {
    Map<String, Long> lengths = new LinkedHashMap<>();
    included.forEach(each -> lengths.put(each.name, each.length));
    return lengths;
  }

  /** On a background thread, before the checkpoint is installed. */
  public void sync(Disk disk) throws IOException {
    for (Included each : included) {
      if (!each.synced) {
        try (DiskFile file = disk.open(each.name)) {
          file.sync();
        }
      }
    }
  }

  /** On a background thread, after the checkpoint is installed. */
  public void deleteObsolete(Disk disk) throws IOException {
    for (String name : obsolete) {
      disk.delete(name);
    }
  }

  /** Back on the engine thread. */
  public void installed(boolean deletedObsolete) {
    included.forEach(each -> each.segment.syncedLength = each.length);
    if (deletedObsolete) {
      files.freed(obsolete.size(), obsoleteBytes);
    }
  }
}
