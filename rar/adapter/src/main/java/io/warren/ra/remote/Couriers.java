package io.warren.ra.remote;

import io.warren.broker.message.Message;
import io.warren.ra.link.Login;
import io.warren.ra.remote.Courier.Fate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Sends lone messages to RabbitMQ. The senders of a login share a connection, so that one read
 * brings many confirms, and each has a channel, so that a refusal concerns no other.
 */
final class Couriers {
  /** A shared connection. Its state is guarded by the lock of the couriers. */
  private static final class Line {
    final Login login;
    final Wire wire;
    final Deque<Courier> idle = new ArrayDeque<>();
    int senders;

    Line(Login login, Wire wire) {
      this.login = login;
      this.wire = wire;
    }
  }

  private final BiFunction<Login, Deadline, Wire> opener;
  private final Background background;

  /** Those that take new senders. A login has several only if it has run out of channels. */
  private final List<Line> lines = new ArrayList<>();

  Couriers(BiFunction<Login, Deadline, Wire> opener, Background background) {
    this.opener = opener;
    this.background = background;
  }

  /** Returns false if a mandatory message reached no queue. */
  boolean send(Login login, Message message, boolean mandatory, Deadline deadline) {
    Line line = join(login);
    if (line == null) {
      line = joinOrAdd(new Line(login, opener.apply(login, deadline)));
    }
    try {
      return send(line, message, mandatory, deadline.atLeast(RemoteBackend.LEAST_WAIT));
    } finally {
      leave(line);
    }
  }

  private boolean send(Line line, Message message, boolean mandatory, Deadline deadline) {
    Courier courier = takeIdle(line);
    if (courier == null) {
      courier = line.wire.call(deadline, () -> new Courier(line.wire));
    }
    boolean awaitsAnswer = false;
    try {
      Fate fate = courier.carry(message, mandatory, deadline);
      awaitsAnswer = fate == Fate.UNANSWERED;
      if (awaitsAnswer) {
        throw Wire.outcomeUnknown(line.wire.unanswered());
      }
      return fate == Fate.ACCEPTED;
    } finally {
      giveBack(line, courier, awaitsAnswer);
    }
  }

  private synchronized @Nullable Line join(Login login) {
    lines.removeIf(line -> !line.wire.isOpen());
    for (Line line : lines) {
      if (line.login.equals(login) && line.senders < line.wire.maxChannels()) {
        line.senders++;
        return line;
      }
    }
    return null;
  }

  /** Senders dial side by side, each within its own deadline, and the first to connect wins. */
  private synchronized Line joinOrAdd(Line dialled) {
    Line earlier = join(dialled.login);
    if (earlier != null) {
      background.run(dialled.wire::close);
      return earlier;
    }
    lines.add(dialled);
    dialled.senders++;
    return dialled;
  }

  private synchronized @Nullable Courier takeIdle(Line line) {
    return line.idle.pollFirst();
  }

  /** Silence may be one queue's or the node's, so others finish here and new senders dial anew. */
  private synchronized void giveBack(Line line, Courier courier, boolean awaitsAnswer) {
    if (awaitsAnswer) {
      lines.remove(line);
    } else if (courier.isOpen()) {
      line.idle.addFirst(courier);
    }
  }

  private synchronized void leave(Line line) {
    if (--line.senders == 0 && !lines.contains(line)) {
      line.wire.cut("it was given up");
    }
  }

  synchronized void close() {
    lines.stream()
        .filter(line -> line.senders == 0)
        .forEach(line -> background.run(line.wire::close));
    lines.clear();
  }
}
