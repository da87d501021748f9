package io.warren.ra.inbound;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpListener;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.util.Arrays;
import java.util.List;

/** What a bean's class says, and containers do not pass on. */
final class Beans {
  private Beans() {}

  static boolean takesBatches(Class<?> bean) {
    MessageDriven annotation = bean.getAnnotation(MessageDriven.class);
    Class<?> listener = annotation == null ? Object.class : annotation.messageListenerInterface();
    return listener != AmqpListener.class
        && (listener == AmqpBatchListener.class || AmqpBatchListener.class.isAssignableFrom(bean));
  }

  /** A container only warns about a misspelt property, and runs the bean without it. */
  static List<String> propertyNames(Class<?> bean) {
    MessageDriven annotation = bean.getAnnotation(MessageDriven.class);
    return annotation == null
        ? List.of()
        : Arrays.stream(annotation.activationConfig())
            .map(ActivationConfigProperty::propertyName)
            .toList();
  }
}
