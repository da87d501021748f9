package io.warren.ra.link;

import io.warren.broker.session.Topology;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A login to a virtual host. Once closed or lost it stays so, and its deliveries are void. */
public interface Link {
  boolean isOpen();

  /** Runs an operation, maybe on another thread, and returns once its effect is durable. */
  <T extends @Nullable Object> T topology(Function<Topology, T> operation);

  /** Refuses now, as far as that can be known, a send that its commit would refuse. */
  void check(Send send);

  /** Takes the next ready message, if there is one. */
  @Nullable Received get(String queue);

  /** Starts a consumer and returns its tag. */
  String consume(Demand demand, Receiver receiver);

  /** Stops a consumer, which gets nothing after this returns. Its deliveries stay valid. */
  void cancel(String consumerTag);

  /** Returns once all that was done with this link's deliveries is durable. */
  void sync();

  /** Gives back unsettled deliveries, counting no failure, and deletes exclusive queues. */
  void close();
}
