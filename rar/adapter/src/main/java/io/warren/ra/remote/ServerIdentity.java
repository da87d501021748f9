package io.warren.ra.remote;

import io.warren.api.AmqpException;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.disk.Label;
import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What this application server remembers between runs: the name under which it owns branches, and
 * which broker may hold some. The transaction manager's own node name will not do, because every
 * stock WildFly has the same one.
 */
final class ServerIdentity implements AutoCloseable {
  private final LocalDisk disk;
  private final String name;
  private final String run = UUID.randomUUID().toString();
  private final Label holder;
  private volatile @Nullable String holderId;

  private ServerIdentity(LocalDisk disk) throws IOException {
    this.disk = disk;
    name = new Label(disk, ".server").readOrInvent(hostPrefix());
    holder = new Label(disk, ".holds-branches");
    holderId = holder.read();
  }

  static ServerIdentity open(Settings settings) {
    Path directory = directory(settings).resolve("remote");
    try {
      LocalDisk disk = LocalDisk.open(directory);
      try {
        return new ServerIdentity(disk);
      } catch (IOException e) {
        disk.close();
        throw e;
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot keep this server's name in %s. Each server needs a data-dir of its own: %s"
              .formatted(directory, e),
          e);
    }
  }

  /** By default beside the transaction log: a name must neither outlive its log nor be shared. */
  private static Path directory(Settings settings) {
    Path given = settings.get(Settings.DATA_DIR);
    return Stream.of("jboss.server.data.dir", "com.sun.aas.instanceRoot")
        .filter(property -> !settings.isGiven(Settings.DATA_DIR))
        .map(System::getProperty)
        .filter(Objects::nonNull)
        .map(root -> Path.of(root, "warren"))
        .findFirst()
        .orElse(given);
  }

  /** Only so that an operator can tell whose a branch is. */
  private static String hostPrefix() {
    String host = System.getenv().getOrDefault("HOSTNAME", "");
    return host.matches("[A-Za-z0-9._-]{1,64}") ? host + "-" : "";
  }

  String name() {
    return name;
  }

  /** Tells this start of the adapter from every other. */
  String run() {
    return run;
  }

  String path() {
    return disk.pathOf(name + ".server");
  }

  /** The id of the broker that may hold branches of this server, or null if none can. */
  @Nullable String holder() {
    return holderId;
  }

  /** Returns once it is on disk. */
  void holder(@Nullable String brokerId) {
    if (!Objects.equals(holderId, brokerId)) {
      write(brokerId);
    }
  }

  private synchronized void write(@Nullable String brokerId) {
    boolean interrupted = Thread.interrupted(); // It would fail the sync.
    try {
      if (!Objects.equals(holderId, brokerId)) {
        holder.write(brokerId);
        holderId = brokerId;
      }
    } catch (IOException e) {
      throw new AmqpException("Cannot write beside " + path() + ": " + e, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void close() throws IOException {
    disk.close();
  }
}
