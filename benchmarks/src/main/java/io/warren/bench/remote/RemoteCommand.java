package io.warren.bench.remote;

import io.warren.bench.Comparison;
import io.warren.bench.server.BenchmarkWar;
import io.warren.bench.server.ServerCommand;
import io.warren.bench.server.app.Round;
import io.warren.harness.AppServer;
import io.warren.harness.ServerKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Both sides drain the same number of persistent messages from quorum queues, 16 at a time. */
@Command(
    name = "remote",
    description = "Compares message-driven beans with Spring AMQP's listeners, on one RabbitMQ.")
public final class RemoteCommand implements Callable<Integer> {
  @Mixin Comparison comparison = new Comparison(5);

  @Option(
      names = "--peer-port",
      required = true,
      description = "The port on 127.0.0.1 of a scratch RabbitMQ.")
  int peerPort;

  @Option(names = "--messages", description = "Messages in each run. Default: ${DEFAULT-VALUE}.")
  int messages = 120_000;

  @Option(names = "--payara", description = "Uses Payara Micro in place of WildFly.")
  boolean payara;

  @Option(names = "-J", description = "An option for the server's JVM, such as a profiler.")
  List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    try (AppServer server = (payara ? ServerKind.PAYARA : ServerKind.WILDFLY).create("remote");
        SpringListeners spring = new SpringListeners(peerPort)) {
      server.property("warren.remote-addresses", "amqp://127.0.0.1:" + peerPort);
      jvmOptions.addAll(List.of("-Xms1g", "-Xmx1g"));
      server.jvmOptions(jvmOptions.toArray(String[]::new)).start();
      server.deployAdapter(Path.of("../rar/target/warren.rar").toAbsolutePath().normalize());
      // WildFly pools beans only if it had a default pool when it started.
      server.stop();
      server.start();
      server.deploy(BenchmarkWar.of("warren"));

      comparison.printHeading("Spring AMQP");
      row(server, spring, "Consume, no transaction", Round.PLAIN, messages);
      row(server, spring, "Consume, only the bean in a JTA transaction", Round.SINK, messages);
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
