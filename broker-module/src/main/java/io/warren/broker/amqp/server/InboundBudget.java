package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.RESOURCE_ERROR;

import io.warren.broker.amqp.codec.Memory;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what all connections together hold of unfinished messages and unread input.
 *
 * <p>If everybody waited for memory with half a message, nobody would finish. So one connection at
 * a time may overdraw, and it is closed if it then stalls while others wait.
 */
final class InboundBudget {
  /** What a connection may always hold, so that acks and small messages never wait. */
  private static final int ALLOWANCE = 4096;

  /** The least that must arrive in one stall timeout to count as progress. */
  private static final int PROGRESS = 1 << 20;

  private final Limits limits;
  private final Set<Account> waiting = new LinkedHashSet<>();
  private final Countdown retry;
  private final Countdown stallCheck;
  private long total;
  private @Nullable Account overdrawn;
  private long receivedAtLastCheck;

  InboundBudget(ScheduledExecutorService loop, Limits limits) {
    this.limits = limits;
    this.retry = new Countdown(loop, this::retry);
    this.stallCheck = new Countdown(loop, this::checkForStall);
  }

  private void retry() {
    for (Account account : List.copyOf(waiting)) {
      if (account.mayTake(account.wanted) && waiting.remove(account)) {
        account.inbox.resume();
      }
    }
  }

  private void allowOverdraft(@Nullable Account account) {
    overdrawn = account;
    receivedAtLastCheck = account == null ? 0 : account.inbox.received();
    stallCheck.cancel();
    watchForStall();
  }

  private void watchForStall() {
    if (!waiting.isEmpty() && !limits.stall().isZero()) {
      stallCheck.set(limits.stall());
    }
  }

  private void checkForStall() {
    Account account = overdrawn;
    if (account == null || waiting.isEmpty()) {
      return;
    }
    if (account.inbox.isPaused() || account.inbox.received() - receivedAtLastCheck >= PROGRESS) {
      allowOverdraft(account);
    } else {
      account.inbox.abandon(
          RESOURCE_ERROR.because("a message was left unfinished while others needed its memory"));
    }
  }

  /** One connection's part of the budget. */
  final class Account implements Memory {
    private final Inbox inbox;
    private long held;
    private int wanted;

    Account(Inbox inbox) {
      this.inbox = inbox;
    }

    /** Whether to read in small pieces, because what is read might have to be kept. */
    boolean isShort() {
      return total >= limits.bufferShare() && overdrawn != this;
    }

    private boolean mayTake(int bytes) {
      return held + bytes <= ALLOWANCE
          || total + bytes <= limits.bufferShare()
          || overdrawn == this;
    }

    @Override
    public boolean take(int bytes) {
      if (held + bytes > limits.incompletePerConnection()) {
        throw RESOURCE_ERROR.because(
            "unfinished messages on this connection exceed %d bytes"
                .formatted(limits.incompletePerConnection()));
      }
      if (!mayTake(bytes)) {
        if (overdrawn != null) {
          wanted = bytes;
          waiting.add(this);
          watchForStall();
          return false;
        }
        allowOverdraft(this);
      }
      charge(bytes);
      return true;
    }

    @Override
    public void charge(int bytes) {
      held += bytes;
      total += bytes;
    }

    @Override
    public void giveBack(int bytes) {
      held -= bytes;
      release(bytes);
    }

    /** Counts input that was read but has to wait. It does not use up the allowance. */
    void keep(int bytes) {
      total += bytes;
    }

    void release(long bytes) {
      total -= bytes;
      if (overdrawn == this && held <= ALLOWANCE && !waiting.contains(this)) {
        allowOverdraft(waiting.isEmpty() ? null : waiting.iterator().next());
      }
      if (!waiting.isEmpty()) {
        retry.setForNextTurn();
      }
    }

    /** Gives back everything. Nothing more may be taken or given back. */
    void close() {
      long bytes = held;
      held = 0;
      waiting.remove(this);
      release(bytes);
    }
  }
}
