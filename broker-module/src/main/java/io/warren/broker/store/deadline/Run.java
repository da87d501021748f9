package io.warren.broker.store.deadline;

import io.warren.broker.store.disk.DiskFile;
import io.warren.broker.store.disk.NumberedFiles;
import io.warren.broker.store.disk.OpenFiles;
import io.warren.broker.store.format.Frame;
import io.warren.broker.store.format.FrameWriter;
import io.warren.broker.store.format.RecordReader;
import io.warren.broker.store.format.RecordWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** A sorted file of deadlines, read from the front, one page in memory at a time. */
final class Run {
  static final NumberedFiles FILES = new NumberedFiles("deadlines-");

  private static final int LARGEST_RECORD = 30;

  private final OpenFiles files;
  private final long id;
  private final Deque<Deadline> front = new ArrayDeque<>();
  private long offset;
  private long length;

  Run(OpenFiles files, FrameWriter frames, long id, List<Deadline> sorted) throws IOException {
    this.files = files;
    this.id = id;
    try {
      write(files.create(FILES.name(id)), frames, sorted);
    } catch (IOException e) {
      files.delete(FILES.name(id));
      throw e;
    }
    readPage();
  }

  private void write(DiskFile file, FrameWriter frames, List<Deadline> sorted) throws IOException {
    RecordWriter page = new RecordWriter();
    for (int i = 0; i < sorted.size(); i++) {
      Deadline deadline = sorted.get(i);
      page.number(deadline.time()).number(deadline.lane()).number(deadline.sequence());
      if (page.size() > Frame.PAGE - Frame.HEADER - LARGEST_RECORD || i == sorted.size() - 1) {
        length = frames.write(file, length, id, 0, page);
        page.clear();
      }
    }
  }

  boolean isEmpty() {
    return front.isEmpty();
  }

  Deadline peek() {
    return front.element();
  }

  /** The file is deleted with its last deadline. */
  Deadline poll() throws IOException {
    Deadline first = front.remove();
    if (front.isEmpty()) {
      readPage();
    }
    return first;
  }

  /** Judged by the page in memory. */
  boolean isMostlyStale(Predicate<Deadline> current) {
    return front.stream().filter(current).count() <= front.size() / 4;
  }

  private void readPage() throws IOException {
    if (offset == length) {
      files.delete(FILES.name(id));
      return;
    }
    DiskFile file = files.get(FILES.name(id));
    Frame frame = Frame.expect(file, offset, id);
    for (RecordReader in = new RecordReader(frame.expectPayload(file, offset)); in.hasMore(); ) {
      front.add(new Deadline(in.number(), in.number(), in.number()));
    }
    offset += frame.size();
  }
}
