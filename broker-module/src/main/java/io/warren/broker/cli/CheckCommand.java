package io.warren.broker.cli;

import io.warren.broker.engine.StoreCheck;
import io.warren.broker.engine.StoreCheck.Holding;
import io.warren.broker.settings.Settings;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.disk.Label;
import io.warren.broker.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Inspects a stopped store, and salvages it into a new directory. */
@Command(
    name = "check",
    description = "Reads a stopped broker's whole store, without changing it, and reports damage.",
    footer = "%nIt exits with 0 if the store is sound or has been salvaged.")
final class CheckCommand implements Callable<Integer> {

  @Parameters(
      arity = "0..1",
      paramLabel = "DATA_DIR",
      description = "The data directory. Default: the setting data-dir.")
  @Nullable Path given;

  @Option(
      names = "--salvage",
      paramLabel = "NEW_DIR",
      description = "Writes all that can be read to this new or empty directory.")
  @Nullable Path salvage;

  @Override
  public Integer call() {
    Path directory = given != null ? given : Settings.resolve(Map.of()).get(Settings.DATA_DIR);
    try (Disk store = LocalDisk.openReadOnly(directory)) {
      return salvage == null ? check(store) : salvage(store, salvage);
    } catch (IOException e) {
      // The message of a file system's exception may be a bare path.
      Object cause = e instanceof FileSystemException ? e : e.getMessage();
      throw Exit.FAILED.because("Cannot check " + directory + ": " + cause);
    }
  }

  private int check(Disk store) throws IOException {
    try (Disk scratch = LocalDisk.temporaryIn(Path.of(System.getProperty("java.io.tmpdir")));
        StoreCheck check = new StoreCheck(store, scratch)) {
      if (report(check)) {
        return Exit.OK.code;
      }
      Terminal.print("To keep the messages counted above, run this again with --salvage NEW_DIR.");
      return Exit.FAILED.code;
    }
  }

  private int salvage(Disk store, Path directory) throws IOException {
    if (Files.isDirectory(directory)) {
      try (Stream<Path> files = Files.list(directory)) {
        if (files.findAny().isPresent()) {
          throw new IOException("the directory to salvage into, " + directory + ", is not empty");
        }
      }
    }
    try (Disk target = LocalDisk.open(directory);
        Disk scratch = LocalDisk.temporaryIn(directory);
        StoreCheck check = new StoreCheck(store, scratch)) {
      report(check);
      check.salvageTo(target);
      Label.brokerId(target).write(Label.brokerId(store).read());
    }
    Terminal.print("Salvaged into " + directory + ". Start the broker with that as its data-dir.");
    return Exit.OK.code;
  }

  /** Says whether the store is sound. */
  private static boolean report(StoreCheck check) {
    Table table = new Table("VHOST", "QUEUE", "MESSAGES");
    for (Holding each : check.holdings()) {
      String name = each.exchange() ? "(delayed in exchange " + each.name() + ")" : each.name();
      table.add(each.virtualHost(), name, each.messages());
    }
    Terminal.print(table + "\n" + Terminal.count(check.branches(), "unfinished XA transaction"));
    List<String> findings = check.findings();
    findings.forEach(finding -> Terminal.print("Damage in " + Terminal.visible(finding)));
    if (check.hasStandIns()) {
      Terminal.print(
          "The warren.salvaged queues hold messages whose own queue is no longer known."
              + " Some may have been consumed already.");
    }
    Terminal.print(findings.isEmpty() ? "The store is sound." : "The store is damaged.");
    return findings.isEmpty();
  }
}
