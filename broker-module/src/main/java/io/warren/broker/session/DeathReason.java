package io.warren.broker.session;

import java.util.Locale;

/** Why a message was dead-lettered. */
public enum DeathReason {
  REJECTED,
  EXPIRED,
  MAXLEN,
  DELIVERY_LIMIT;

  /** The reason as the {@code x-death} header spells it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
