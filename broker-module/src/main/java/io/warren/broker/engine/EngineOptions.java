package io.warren.broker.engine;

import io.warren.broker.store.StoreOptions;
import java.util.List;

/**
 * What an engine is opened with. Sizes are in bytes.
 *
 * @param memoryBudget shared out among the engine's buffers by the methods here
 * @param virtualHosts created if they do not exist
 * @param checkpointAfter how much log is written between checkpoints
 */
public record EngineOptions(
    long memoryBudget,
    int maxMessageSize,
    long diskFreeLimit,
    List<String> virtualHosts,
    long checkpointAfter) {

  /** What an unacknowledged message costs once its content is on disk, roughly. */
  private static final int HELD_WEIGHT = 160;

  public EngineOptions(
      long memoryBudget, int maxMessageSize, long diskFreeLimit, List<String> virtualHosts) {
    this(memoryBudget, maxMessageSize, diskFreeLimit, virtualHosts, 64 << 20);
  }

  /** A larger cache would gain little, and would lengthen the pause in which it is written out. */
  StoreOptions storeOptions() {
    return new StoreOptions(
        Math.min(memoryBudget * 3 / 10, 64 << 20),
        Math.min(memoryBudget / 16, 2 << 20),
        checkpointAfter,
        diskFreeLimit);
  }

  long heldMessageLimit() {
    return memoryBudget / 4 / HELD_WEIGHT;
  }

  /** Always enough for one message of the largest size. */
  long transactionLimit() {
    return Math.max(Math.min(memoryBudget / 4, 512 << 20), maxMessageSize + (1L << 20));
  }
}
