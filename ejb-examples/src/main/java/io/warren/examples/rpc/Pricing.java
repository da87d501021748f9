package io.warren.examples.rpc;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import java.math.BigDecimal;

/** Answers anyone who sets a reply address, in this server or over the network. */
@MessageDriven(
    activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "pricing"))
public class Pricing implements AmqpListener {
  private static final BigDecimal UNIT_PRICE = new BigDecimal("0.50");

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Override
  public void onMessage(AmqpMessage request) {
    Enquiry enquiry = request.body(Enquiry.class);
    var quote = new Quote(UNIT_PRICE.multiply(BigDecimal.valueOf(enquiry.quantity())));
    warren.sender().reply(request, AmqpMessage.ofJson(quote));
  }
}
