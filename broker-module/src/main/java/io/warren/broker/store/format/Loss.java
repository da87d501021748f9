package io.warren.broker.store.format;

/**
 * Damage that a salvage went past.
 *
 * @param consequence in a sentence or two
 * @param lane whose messages they were, or 0 if that is not known
 */
public record Loss(DamageException damage, String consequence, long lane) {
  public Loss(DamageException damage, String consequence) {
    this(damage, consequence, 0);
  }
}
