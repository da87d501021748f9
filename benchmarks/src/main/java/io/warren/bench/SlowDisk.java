package io.warren.bench;

import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.DiskFile;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Makes every sync of a disk and its files take longer, like a disk with no write cache. */
final class SlowDisk {
  private SlowDisk() {}

  static Disk of(Disk disk, int delayMillis) {
    return slow(Disk.class, disk, delayMillis);
  }

  private static <T> T slow(Class<T> type, T target, int delayMillis) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("sync")) {
            Thread.sleep(delayMillis);
          }
          try {
            Object result = method.invoke(target, arguments);
            return result instanceof DiskFile file
                ? slow(DiskFile.class, file, delayMillis)
                : result;
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
