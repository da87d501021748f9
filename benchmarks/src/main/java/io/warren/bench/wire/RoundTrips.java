package io.warren.bench.wire;

import io.warren.bench.Result;
import io.warren.bench.wire.Traffic.Target;
import io.warren.broker.message.MessageProperties;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.Histogram;

/** Work in which a client waits for each answer. */
final class RoundTrips {
  private static final String REQUESTS = "bench-requests";
  private static final String REPLIES = "bench-replies";

  private interface Step {
    void take(int number) throws IOException;
  }

  private RoundTrips() {}

  static Result rpc(Target target, Duration length) throws Exception {
    try (Wire client = new Wire(target.port())) {
      client.declareQueue(REQUESTS, Map.of());
      client.declareQueue(REPLIES, Map.of());
      client.consume(REPLIES, true);
      Wire server = new Wire(target.port());
      FutureTask<Void> serving = serve(server);
      ByteBuffer body = ByteBuffer.allocate(100);
      Result result;
      try (server) {
        result =
            time(
                target,
                length,
                Integer.MAX_VALUE,
                number -> {
                  Stamp.write(body, 0, number, 0);
                  client.publish("", REQUESTS, MessageProperties.NONE, body.array());
                  while (client.incoming.tag <= number || client.incoming.stamp.hasRemaining()) {
                    client.read();
                  }
                  if (Stamp.number(client.incoming.stamp) != number) {
                    throw new IllegalStateException("request " + number + " got another's reply");
                  }
                });
      }
      serving.get();
      client.deleteQueue(REQUESTS);
      client.deleteQueue(REPLIES);
      return result;
    }
  }

  private static FutureTask<Void> serve(Wire server) throws IOException {
    server.consume(REQUESTS, true);
    server.incoming.listener =
        () -> {
          byte[] reply = new byte[Stamp.SIZE];
          server.incoming.stamp.get(0, reply);
          server.publish("", REPLIES, MessageProperties.NONE, reply);
        };
    FutureTask<Void> serving =
        new FutureTask<>(
            () -> {
              try {
                while (true) {
                  server.read();
                }
              } catch (ClosedChannelException e) {
                return null;
              }
            });
    new Thread(serving).start();
    return serving;
  }

  /** Declares that many durable queues, or as many as the time allows. */
  static Result declare(Target target, Duration length, int count) throws IOException {
    try (Wire wire = new Wire(target.port())) {
      Result result =
          time(target, length, count, number -> wire.declareQueue("bench-" + number, Map.of()));
      for (int i = 0; i < result.count(); i++) {
        wire.deleteQueue("bench-" + i);
      }
      return result;
    }
  }

  private static Result time(Target target, Duration length, int most, Step step)
      throws IOException {
    Histogram latency = new Histogram(2);
    Duration cpu = target.cpuTime();
    long start = System.nanoTime();
    long now = start;
    int count = 0;
    while (count < most && now - start < length.toNanos()) {
      step.take(count++);
      long before = now;
      now = System.nanoTime();
      latency.recordValue(now - before);
    }
    return Result.of(count, now - start).withLatency(latency).withCpu(target.cpuTime().minus(cpu));
  }
}
