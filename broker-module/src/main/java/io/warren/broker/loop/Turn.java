package io.warren.broker.loop;

/** Work that runs once after the loop's current work, however often it is asked for. */
public final class Turn {
  private final Loop loop;
  private final Runnable task;
  private boolean requested;

  public Turn(Loop loop, Runnable work) {
    this.loop = loop;
    this.task =
        () -> {
          requested = false;
          work.run();
        };
  }

  public void request() {
    if (!requested) {
      requested = true;
      loop.execute(task);
    }
  }
}
