package io.warren.ra.inbound;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a bean's application is still starting. Payara opens its endpoints before it runs
 * the {@code @Startup} beans, and announces no end to that, but it does both on the thread that
 * activates the bean. WildFly holds deliveries back by itself.
 */
final class Startup {
  private static final String PAYARA_STARTING = "org.glassfish.internal.data.ApplicationInfo";

  private final @Nullable ClassLoader application;
  private volatile @Nullable Thread deployer = Thread.currentThread();

  /** To be called on the activating thread. */
  Startup(Class<?> bean) {
    application = bean.getClassLoader();
  }

  boolean isInProgress() {
    Thread thread = deployer;
    if (thread != null && isStartingOurs(thread)) {
      return true;
    }
    deployer = null;
    return false;
  }

  /** When a server boots, the thread goes on to other applications, which may need this one. */
  private boolean isStartingOurs(Thread thread) {
    ClassLoader current = thread.getContextClassLoader();
    return (descends(current, application) || descends(application, current))
        && Arrays.stream(thread.getStackTrace())
            .anyMatch(frame -> frame.getClassName().equals(PAYARA_STARTING));
  }

  private static boolean descends(@Nullable ClassLoader child, @Nullable ClassLoader ancestor) {
    return Stream.iterate(child, Objects::nonNull, ClassLoader::getParent)
        .anyMatch(loader -> loader == ancestor);
  }
}
