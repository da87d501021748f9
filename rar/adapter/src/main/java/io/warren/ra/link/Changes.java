package io.warren.ra.link;

import java.util.List;

/** The whole of a transaction. */
public record Changes(List<Send> sends, List<Received> acknowledgements) {
  public static Changes of(Send send) {
    return new Changes(List.of(send), List.of());
  }

  public static Changes of(Received acknowledged) {
    return new Changes(List.of(), List.of(acknowledged));
  }

  public boolean isEmpty() {
    return sends.isEmpty() && acknowledgements.isEmpty();
  }
}
