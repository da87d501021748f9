package io.warren.broker.session;

import io.warren.broker.message.FieldTable;

/** A binding from an exchange to a queue or to another exchange. */
public record BindingDefinition(
    String source, Target target, String destination, String key, FieldTable arguments) {

  /** What kind of thing the destination names. */
  public enum Target {
    QUEUE,
    EXCHANGE
  }
}
