package io.warren.ra.embedded;

import io.warren.broker.session.Gateway;
import io.warren.broker.session.Pressure;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Received;
import io.warren.ra.link.Send;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds back transactions that publish while the broker is under pressure.
 *
 * <p>Only consumers free a full disk, so a listener that publishes must go on. It may overdraw: its
 * sends pass as long as they outweigh what has been consumed by no more than a limit.
 */
final class Admission {
  private final Gateway gateway;
  private final long overdraftLimit;
  private final Map<Runnable, Changes> waiting = new LinkedHashMap<>();
  private long overdraft;
  private boolean watching;
  private volatile Pressure heldUpBy = Pressure.NONE;

  Admission(Gateway gateway, long overdraftLimit) {
    this.gateway = gateway;
    this.overdraftLimit = overdraftLimit;
  }

  /** Runs the task now, or as soon as its changes may pass. */
  void admit(Changes changes, Runnable task) {
    if (mayPass(changes)) {
      task.run();
      return;
    }
    waiting.put(task, changes);
    heldUpBy = gateway.pressure();
    if (!watching) {
      watching = true;
      gateway.whenPressureChanges(this::reconsider);
    }
  }

  /** Why a task last had to wait. Callable from any thread. */
  Pressure heldUpBy() {
    return heldUpBy;
  }

  void withdraw(Runnable task) {
    waiting.remove(task);
  }

  void consumed(Received received) {
    overdraft = Math.max(0, overdraft - received.message().weight());
  }

  private boolean mayPass(Changes changes) {
    Pressure pressure = gateway.pressure();
    if (pressure == Pressure.NONE) {
      overdraft = 0;
      return true;
    }
    return changes.sends().isEmpty() || (pressure == Pressure.LOW_DISK && overdraw(changes));
  }

  private boolean overdraw(Changes changes) {
    long sent = 0;
    for (Send send : changes.sends()) {
      if (!send.fromListener()) {
        return false;
      }
      sent += send.message().weight();
    }
    long freed = changes.acknowledgements().stream().mapToLong(r -> r.message().weight()).sum();
    if (sent > freed && overdraft + sent - freed > overdraftLimit) {
      return false;
    }
    overdraft += sent;
    return true;
  }

  private void reconsider() {
    watching = false;
    List<Map.Entry<Runnable, Changes>> held = new ArrayList<>();
    waiting.forEach((task, changes) -> held.add(Map.entry(task, changes)));
    waiting.clear();
    held.forEach(entry -> admit(entry.getValue(), entry.getKey()));
  }
}
