package io.warren.ra.remote;

import io.warren.ra.link.Login;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lends outlets, so that there are as many as there are commits at once. */
final class Outlets {
  /** The login of the addresses themselves. */
  static final Login OWN = Login.of(null, null, null);

  private static final Duration MAX_IDLE = Duration.ofMinutes(1);

  private record Idle(Outlet outlet, Deadline expiry) {}

  private final BiFunction<Login, Deadline, Outlet> opener;
  private final Background background;
  private final Map<Login, Deque<Idle>> idle = new HashMap<>();

  Outlets(BiFunction<Login, Deadline, Outlet> opener, Background background) {
    this.opener = opener;
    this.background = background;
    background.after(Duration.ZERO, this::trim);
  }

  /** Waits until the deadline for a broker that is down. */
  <T> T use(Login login, Deadline deadline, Function<Outlet, T> work) {
    Outlet outlet = takeIdle(login);
    if (outlet == null) {
      outlet = opener.apply(login, deadline);
    }
    try {
      return work.apply(outlet);
    } finally {
      giveBack(login, outlet);
    }
  }

  private synchronized @Nullable Outlet takeIdle(Login login) {
    Deque<Idle> own = idle.getOrDefault(login, new ArrayDeque<>(0));
    for (Idle next; (next = own.pollFirst()) != null; ) {
      if (next.outlet.isReusable()) {
        return next.outlet;
      }
      discard(next.outlet);
    }
    return null;
  }

  private synchronized void giveBack(Login login, Outlet outlet) {
    if (outlet.isReusable()) {
      idle.computeIfAbsent(login, key -> new ArrayDeque<>())
          .addFirst(new Idle(outlet, Deadline.after(MAX_IDLE)));
    } else {
      discard(outlet);
    }
  }

  /** One of each login stays, and with it this process's hold on the server's name. */
  private synchronized void trim() {
    for (Deque<Idle> own : idle.values()) {
      while (own.size() > 1 && own.getLast().expiry.hasPassed()) {
        discard(own.removeLast().outlet);
      }
    }
    background.after(Duration.ofSeconds(10), this::trim);
  }

  private void discard(Outlet outlet) {
    background.run(outlet.wire::close);
  }

  synchronized void close() {
    idle.values().forEach(own -> own.forEach(each -> discard(each.outlet)));
    idle.clear();
  }
}
