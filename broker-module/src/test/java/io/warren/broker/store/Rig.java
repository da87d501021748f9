package io.warren.broker.store;

import io.warren.broker.engine.Engine;
import io.warren.broker.engine.EngineOptions;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Session;
import io.warren.broker.store.disk.Disk;
import io.warren.broker.store.simulation.Sessions;
import io.warren.broker.store.simulation.SimulatedLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The real engine on any disk, with a clock that the test turns. Messages are numbered. */
final class Rig implements AutoCloseable {
  /** A fixed day, so that the deadlines in the sample store never pass. */
  static final long START = 1_800_000_000_000L;

  final SimulatedLoop loop = new SimulatedLoop(new Random(1), START, false);
  final Engine engine;
  final Session session;

  Rig(Disk disk, long memoryBudget, long diskFreeLimit) throws IOException {
    engine =
        Engine.open(
            new EngineOptions(memoryBudget, 16 << 20, diskFreeLimit, List.of("/")), disk, loop);
    session = Sessions.open(engine);
  }

  static Message message(String queue, int number, int size) {
    byte[] body = ByteBuffer.allocate(size).putInt(number).array();
    return new Message("", queue, MessageProperties.PERSISTENT, body);
  }

  static int numberOf(Message message) {
    return ByteBuffer.wrap(message.body()).getInt();
  }

  void declare(String... queues) {
    for (String queue : queues) {
      session.topology().declareQueue(Sessions.durableQueue(queue, Map.of()));
    }
  }

  /** Publishes the numbers from one up to the other, and has every hundred confirmed. */
  void publish(String queue, int from, int to, int size) {
    for (int number = from; number < to; number++) {
      session.publish(message(queue, number, size), null);
      if ((number % 100 == 99 || number == to - 1) && !becomesDurable(0)) {
        throw new AssertionError("message " + number + " was not confirmed");
      }
    }
  }

  /** Whether everything done so far is confirmed within this time. */
  boolean becomesDurable(long millis) {
    boolean[] confirmed = {false};
    engine.whenDurable(() -> confirmed[0] = true);
    loop.runFor(millis);
    return confirmed[0];
  }

  /** Takes up to this many messages, and returns their numbers. */
  List<Integer> take(String queue, int most) {
    List<Integer> numbers = new ArrayList<>();
    while (numbers.size() < most) {
      Fetched fetched = session.get(queue, true);
      if (fetched == null) {
        break;
      }
      numbers.add(numberOf(fetched.delivery().message()));
    }
    return numbers;
  }

  List<Integer> takeAll(String queue) {
    return take(queue, Integer.MAX_VALUE);
  }

  @Override
  public void close() throws IOException {
    engine.close();
  }
}
