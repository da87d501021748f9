package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;

/** Replies on every attempt, but rolls back the first and throws on the second. */
@MessageDriven(
    activationConfig = {
      @ActivationConfigProperty(propertyName = "queue", propertyValue = "second-thoughts"),
      @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
    })
public class SecondThoughts implements AmqpListener {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Resource MessageDrivenContext context;

  @Override
  public void onMessage(AmqpMessage request) {
    warren.sender().reply(request, AmqpMessage.ofText("attempt " + request.deliveryCount()));
    if (request.deliveryCount() == 1) {
      context.setRollbackOnly();
    } else if (request.deliveryCount() == 2) {
      throw new IllegalStateException("deliberate");
    }
  }
}
