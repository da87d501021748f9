package io.warren.tests.apps;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Replies through the default factory. */
@MessageDriven(
    activationConfig =
        @ActivationConfigProperty(propertyName = "queue", propertyValue = "greetings"))
public class Greeter implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage request) {
    try (AmqpConnection connection = warren.connect()) {
      connection.reply(
          request,
          AmqpMessage.builder()
              .text("Hello, " + request.text())
              .headers(request.headers())
              .build());
    }
  }
}
