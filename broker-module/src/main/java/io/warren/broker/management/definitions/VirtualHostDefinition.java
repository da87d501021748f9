package io.warren.broker.management.definitions;

import java.util.List;

/**
 * A virtual host, with what operators have noted about it.
 *
 * @param defaultQueueType the {@code x-queue-type} of queues that are declared without one
 */
public record VirtualHostDefinition(
    String name, String description, List<String> tags, String defaultQueueType) {

  public static VirtualHostDefinition named(String name) {
    return new VirtualHostDefinition(name, "", List.of(), "classic");
  }

  public boolean prefersQuorumQueues() {
    return defaultQueueType.equals("quorum");
  }
}
