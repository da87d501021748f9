package io.warren.ra.xa;

import io.warren.broker.session.BranchId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A branch that was started in this process, and the resources that are working on it. */
final class XaBranch {
  final BranchId id;
  final UnitOfWork work;

  private final long started = System.nanoTime();
  private final int timeoutSeconds;
  private final List<BranchResource> active = new ArrayList<>(2);
  private final List<BranchResource> suspended = new ArrayList<>(0);
  private final List<BranchResource> joiners = new ArrayList<>(0);
  private @Nullable BranchResource first;

  XaBranch(BranchId id, UnitOfWork work, int timeoutSeconds) {
    this.id = id;
    this.work = work;
    this.timeoutSeconds = timeoutSeconds;
  }

  /** Whether it has a timeout, and has outlived it by this much. */
  boolean isOverdue(long graceSeconds) {
    return timeoutSeconds > 0
        && System.nanoTime() - started > TimeUnit.SECONDS.toNanos(timeoutSeconds + graceSeconds);
  }

  synchronized void join(BranchResource resource) {
    if (first == null) {
      first = resource;
    } else if (first != resource && !joiners.contains(resource)) {
      joiners.add(resource);
    }
    suspended.remove(resource);
    active.add(resource);
  }

  synchronized boolean isSuspended(BranchResource resource) {
    return suspended.contains(resource);
  }

  synchronized boolean suspend(BranchResource resource) {
    return active.remove(resource) && suspended.add(resource);
  }

  /** A resource that joined may leave twice, because WildFly's pool and its manager both end it. */
  synchronized boolean leave(BranchResource resource) {
    return active.remove(resource) || suspended.remove(resource) || joiners.contains(resource);
  }

  synchronized boolean isActive(BranchResource resource) {
    return active.contains(resource);
  }

  synchronized boolean hasActiveResources() {
    return !active.isEmpty();
  }

  synchronized void dismissResources() {
    active.clear();
    suspended.clear();
  }
}
