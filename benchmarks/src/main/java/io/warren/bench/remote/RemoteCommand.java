package io.warren.bench.remote;

import io.warren.bench.Comparison;
import io.warren.bench.server.BenchmarkWar;
import io.warren.bench.server.ServerCommand;
import io.warren.bench.server.app.Round;
import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Both sides drain the same number of persistent messages from quorum queues, 16 at a time. */
@Command(
    name = "remote",
    description = "Compares message-driven beans with Spring AMQP's listeners, on one RabbitMQ.")
public final class RemoteCommand implements Callable<Integer> {
  @Mixin Comparison comparison = new Comparison();

  @Option(
      names = "--peer-port",
      required = true,
      description = "The port on 127.0.0.1 of a scratch RabbitMQ.")
  int peerPort;

  @Option(names = "--messages", description = "Messages in each run. Default: ${DEFAULT-VALUE}.")
  int messages = 40_000;

  @Option(names = "--payara", description = "Uses Payara Micro in place of WildFly.")
  boolean payara;

  @Override
  public Integer call() throws Exception {
    try (AppServer server = (payara ? ServerKind.PAYARA : ServerKind.WILDFLY).create("remote");
        SpringListeners spring = new SpringListeners(peerPort)) {
      server.property("warren.remote-addresses", "amqp://127.0.0.1:" + peerPort);
      server.jvmOptions("-Xms1g", "-Xmx1g").start();
      server.deployAdapter(Path.of("../rar/target/warren.rar").toAbsolutePath().normalize());
      server.deploy(BenchmarkWar.of("warren"));

      comparison.printHeading("Spring AMQP");
      row(server, spring, "Consume, and acknowledge each message", Round.SINK, messages);
      row(server, spring, "Consume and publish, one commit each", Round.RELAY, messages / 4);
    }
    return 0;
  }

  private void row(AppServer server, SpringListeners spring, String name, String queue, int count)
      throws Exception {
    Comparison.Run ours = () -> ServerCommand.run(server, "warren", "queue=" + queue, count);
    Comparison.Run theirs = () -> spring.drain(queue, count);
    comparison.compare(name, ours, theirs);
  }
}
