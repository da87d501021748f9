package io.warren.ra.link;

/** Marks the threads that are delivering to a bean. */
public final class ListenerThread {
  private static final ThreadLocal<Boolean> MARK = new ThreadLocal<>();

  private ListenerThread() {}

  public static void enter() {
    MARK.set(true);
  }

  public static void leave() {
    MARK.remove();
  }

  public static boolean isCurrent() {
    return MARK.get() != null;
  }
}
