package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/** Every half interval, shows the client that we live and checks that it does. */
final class Heartbeats {
  /** Two intervals, as the specification says, and a half for a late client's sake. */
  private static final int SILENT_TICKS_ALLOWED = 5;

  private final Inbox inbox;
  private final Outbox outbox;
  private final Countdown countdown;
  private int seconds;
  private long lastReceived;
  private int silentTicks;

  Heartbeats(ScheduledExecutorService loop, Inbox inbox, Outbox outbox) {
    this.inbox = inbox;
    this.outbox = outbox;
    this.countdown = new Countdown(loop, this::tick);
  }

  void start(int intervalSeconds) {
    seconds = intervalSeconds;
    if (seconds > 0) {
      countdown.set(Duration.ofMillis(500L * seconds));
    }
  }

  void stop() {
    countdown.cancel();
  }

  private void tick() {
    // A client that we do not read from cannot be heard, however hard it tries.
    silentTicks = inbox.received() != lastReceived || inbox.isPaused() ? 0 : silentTicks + 1;
    lastReceived = inbox.received();
    if (silentTicks >= SILENT_TICKS_ALLOWED) {
      inbox.abandon(
          CONNECTION_FORCED.because("missed heartbeats, with a timeout of " + seconds + "s"));
      return;
    }
    // Skipping it after other frames could leave a whole interval silent, and some clients give up.
    if (outbox.backlog() == 0) {
      outbox.writer().heartbeat();
    }
    start(seconds);
  }
}
