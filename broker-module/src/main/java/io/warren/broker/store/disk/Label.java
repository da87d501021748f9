package io.warren.broker.store.disk;

import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A short value kept in the name of an empty file, so that a crash cannot tear it. */
public record Label(Disk disk, String suffix) {
  /** What tells one broker from another. It goes with the store. */
  public static Label brokerId(Disk disk) {
    return new Label(disk, ".id");
  }

  public @Nullable String read() throws IOException {
    for (String name : disk.list()) {
      if (name.endsWith(suffix)) {
        return name.substring(0, name.length() - suffix.length());
      }
    }
    return null;
  }

  /** The value, which is first made up of this prefix and a random part if there is none. */
  public String readOrInvent(String prefix) throws IOException {
    String value = read();
    if (value == null) {
      value = prefix + UUID.randomUUID();
      write(value);
    }
    return value;
  }

  /** Sets the value durably, or removes it if it is null. */
  public void write(@Nullable String value) throws IOException {
    String old = read();
    if (old != null && value != null) {
      disk.rename(old + suffix, value + suffix);
    } else if (old != null) {
      disk.delete(old + suffix);
    } else if (value != null) {
      disk.create(value + suffix).close();
    }
    disk.sync();
  }
}
