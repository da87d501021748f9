package io.warren.broker.management.metrics;

import java.util.List;

/** A broker as JMX shows it. Its types are open types, so a client needs none of our classes. */
public interface BrokerMXBean {
  /** One row of {@link #getQueues}. */
  record Queue(
      String virtualHost,
      String name,
      long ready,
      long unacknowledged,
      int consumers,
      boolean paused,
      long published,
      long delivered,
      long deadLettered) {}

  /** One row of {@link #getTransactions}. */
  record Transaction(String id, String state, long preparedAtMillis) {}

  String getVersion();

  int getConnectionCount();

  long getConsumerCount();

  long getMessagesReady();

  long getMessagesUnacknowledged();

  long getMessagesPublished();

  long getMessagesDelivered();

  long getMessagesParked();

  long getMemoryUsed();

  long getDiskFree();

  boolean isLowOnDisk();

  List<Queue> getQueues();

  List<Transaction> getTransactions();

  Queue queue(String virtualHost, String queue);

  long purge(String virtualHost, String queue);

  long replay(String virtualHost, String queue);

  long move(String virtualHost, String queue, String destination);

  void pause(String virtualHost, String queue);

  void resume(String virtualHost, String queue);

  void commitTransaction(String id);

  void rollBackTransaction(String id);

  void forgetTransaction(String id);

  long backUp(String directory);
}
