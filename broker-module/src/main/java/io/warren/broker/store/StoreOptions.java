package io.warren.broker.store;

/**
 * The store's bounds, in bytes.
 *
 * @param cacheLimit messages in memory
 * @param backlogLimit records that wait for the disk, above which publishers wait
 * @param checkpointAfter log between checkpoints
 * @param diskFreeLimit free space below which publishers are blocked
 */
public record StoreOptions(
    long cacheLimit, long backlogLimit, long checkpointAfter, long diskFreeLimit) {}
