package io.warren.broker.session;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;

/** The entrance to a running engine. */
public interface Gateway {
  /** Runs tasks on the engine thread, in order. Callable from any thread. */
  Executor executor();

  /**
   * Completes when the engine has stopped: exceptionally, with the cause, if its store failed.
   * Callbacks that were still waiting are then never run. Callable from any thread.
   */
  CompletionStage<Void> stopped();

  /**
   * Changes whenever an exchange, queue or binding is removed or a policy changes, so a route found
   * under one value holds while it lasts. Callable from any thread.
   */
  long topologyVersion();

  /** Joins a virtual host, or refuses with {@code NOT_ALLOWED}. */
  Client connect(String virtualHost, Access access, ClientListener listener);

  /** Starts a transaction, which any sessions can add to. */
  Transaction begin();

  Branches branches();

  /**
   * Runs the callback once everything done so far is synced to disk: at once if it already is.
   * Callbacks run in the order given, and may call the engine. Every confirm, commit, prepare and
   * reply to a change of topology waits for this.
   */
  void whenDurable(Runnable callback);

  /** Whether publishers have to wait. Acks, commits and consumers never do. */
  Pressure pressure();

  /** Runs the callback once, when {@link #pressure} next changes. It may call the engine. */
  void whenPressureChanges(Runnable callback);
}
