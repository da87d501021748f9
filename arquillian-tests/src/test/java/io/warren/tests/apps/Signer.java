package io.warren.tests.apps;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Passes each message on, with the name of the kind of server that handled it. */
@MessageDriven(
    activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = Signer.IN))
public class Signer implements AmqpListener {
  public static final String IN = "unsigned";
  public static final String OUT = "signed";

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage message) {
    String server = System.getProperty("jboss.home.dir") == null ? "Payara" : "WildFly";
    warren.sender().send(OUT, AmqpMessage.ofText(message.text() + " " + server));
  }
}
