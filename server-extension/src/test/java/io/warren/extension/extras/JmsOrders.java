package io.warren.extension.extras;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

@Stateless
@Path("jms")
public class JmsOrders {
  @Inject JMSContext jms;

  @Resource(lookup = "java:/jms/queue/ExpiryQueue")
  Queue queue;

  @POST
  public void place(String item) {
    jms.createProducer().send(queue, item);
  }
}
