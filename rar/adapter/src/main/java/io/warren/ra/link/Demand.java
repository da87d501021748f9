package io.warren.ra.link;

/**
 * What a consumer asks for.
 *
 * @param tag how operators will see it; empty lets the broker choose
 * @param prefetch how many unsettled deliveries it may hold
 * @param prefetchBytes no more are delivered while its link holds this much
 * @param elastic whether it may be given more than {@code prefetch}, in any order, for speed
 */
public record Demand(
    String queue,
    String tag,
    boolean exclusive,
    int prefetch,
    long prefetchBytes,
    boolean elastic) {

  /** One message at a time. */
  public static Demand single(String queue) {
    return new Demand(queue, "", false, 1, Long.MAX_VALUE, false);
  }
}
