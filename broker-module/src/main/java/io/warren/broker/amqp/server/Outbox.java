package io.warren.broker.amqp.server;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.warren.broker.amqp.codec.FrameWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A socket's output. Frames gather in a buffer that is flushed once per turn of the loop, and that
 * goes on gathering while the socket is still busy with the last one.
 *
 * <p>Deliveries stop when the backlog is large. Requests stop only when the <em>replies</em> in it
 * are many, so that a client which publishes while deliveries queue up cannot deadlock.
 */
final class Outbox {
  private static final int BACKLOG = 512 * 1024;
  private static final int TIGHT_BACKLOG = 8 * 1024;
  private static final int SMALLEST_BUFFER = 512;
  private static final int LARGEST_BUFFER = 256 * 1024;

  private final Channel socket;
  private final AmqpConnection connection;
  private final OutboundBudget budget;
  private final FrameWriter writer = new FrameWriter(this::write);
  private final List<ByteBuf> gathered = new ArrayList<>();
  private final Runnable flush = this::flush;
  private final Countdown room;

  private @Nullable ByteBuf current;
  private int nextBufferSize = SMALLEST_BUFFER;
  private long queued;
  private long sent;
  private long repliesHeld;
  private long repliesGathered;
  private long repliesInFlight;
  private int buffersInFlight;
  private long lastProgress;
  private boolean flushDue;
  private boolean roomWanted;
  private boolean closeWhenSent;
  private boolean closed;

  Outbox(Channel socket, AmqpConnection connection, OutboundBudget budget) {
    this.socket = socket;
    this.connection = connection;
    this.budget = budget;
    this.room = new Countdown(socket.eventLoop(), connection::resume);
    budget.join(this);
  }

  FrameWriter writer() {
    return writer;
  }

  long sent() {
    return sent;
  }

  long backlog() {
    return queued - sent;
  }

  /** Each of these three, having said no, sees to it that the connection is resumed. */
  boolean hasRoomForDelivery() {
    return isSmall(backlog()) && hasRoomForMessage();
  }

  boolean hasRoomForReply() {
    return isSmall(repliesHeld + repliesGathered + repliesInFlight);
  }

  boolean hasRoomForMessage() {
    return budget.admits(this);
  }

  private boolean isSmall(long bytes) {
    if (bytes < (budget.isTight() ? TIGHT_BACKLOG : BACKLOG)) {
      return true;
    }
    roomWanted = true;
    return false;
  }

  /** Writes frames that count as replies. */
  void reply(Runnable frames) {
    long before = queued;
    frames.run();
    repliesGathered += queued - before;
  }

  /** Counts the memory of replies that are not yet written; negative when they have been. */
  void holdReplies(long bytes) {
    repliesHeld += bytes;
    budget.add(bytes);
    if (bytes < 0 && roomWanted) {
      announceRoom();
    }
  }

  void announceRoom() {
    roomWanted = false;
    room.setForNextTurn();
  }

  private void write(byte[] bytes, int offset, int length) {
    if (closed) {
      return;
    }
    queued += length;
    for (int done = 0; done < length; ) {
      ByteBuf buffer = current;
      if (buffer == null || !buffer.isWritable()) {
        buffer = nextBuffer(length - done);
      }
      int count = Math.min(length - done, buffer.writableBytes());
      buffer.writeBytes(bytes, offset + done, count);
      done += count;
    }
    requestFlush();
  }

  private ByteBuf nextBuffer(int needed) {
    int guess = budget.isTight() ? Math.min(nextBufferSize, TIGHT_BACKLOG) : nextBufferSize;
    int size = Math.min(Math.max(guess, needed), LARGEST_BUFFER);
    ByteBuf buffer = socket.alloc().directBuffer(size, size);
    budget.add(size);
    gathered.add(buffer);
    current = buffer;
    nextBufferSize = 2 * size;
    return buffer;
  }

  private void requestFlush() {
    if (!flushDue && buffersInFlight == 0) {
      flushDue = true;
      socket.eventLoop().execute(flush);
    }
  }

  private void flush() {
    flushDue = false;
    if (gathered.isEmpty()) {
      if (closeWhenSent) {
        socket.close();
      }
      return;
    }
    // The next batch is probably like this one.
    long expected = Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, backlog()));
    nextBufferSize = Integer.highestOneBit((int) expected - 1) << 1;
    repliesInFlight = repliesGathered;
    repliesGathered = 0;
    buffersInFlight = gathered.size();
    lastProgress = System.nanoTime();
    current = null;
    for (ByteBuf buffer : gathered) {
      int length = buffer.readableBytes();
      int capacity = buffer.capacity();
      socket.write(buffer).addListener(done -> written(length, capacity, done.isSuccess()));
    }
    gathered.clear();
    socket.flush();
  }

  private void written(int length, int capacity, boolean success) {
    sent += length;
    budget.add(-capacity);
    if (--buffersInFlight > 0) {
      lastProgress = System.nanoTime();
      return;
    }
    repliesInFlight = 0;
    closeWhenSent |= !success;
    if (!gathered.isEmpty() || closeWhenSent) {
      requestFlush();
    }
    if (roomWanted) {
      announceRoom();
    }
  }

  boolean isStalledFor(Duration time) {
    return buffersInFlight > 0 && System.nanoTime() - lastProgress >= time.toNanos();
  }

  void drop() {
    connection.drop("it stopped reading while others needed the memory");
  }

  /** Closes the socket once everything written so far has left. */
  void closeWhenSent() {
    closeWhenSent = true;
    requestFlush();
  }

  boolean isClosing() {
    return closeWhenSent;
  }

  /** The socket has closed. */
  void close() {
    closed = true;
    current = null;
    budget.leave(this);
    for (ByteBuf buffer : gathered) {
      budget.add(-buffer.capacity());
      buffer.release();
    }
    gathered.clear();
    room.cancel();
  }
}
