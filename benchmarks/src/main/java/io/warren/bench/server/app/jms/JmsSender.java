package io.warren.bench.server.app.jms;

import io.warren.bench.server.app.Round;
import io.warren.bench.server.app.Sender;
import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.util.HashMap;
import java.util.Map;

/** Sends through WildFly's pooled JMS connection factory. */
@Stateless
@SuppressWarnings("NullAway.Init")
public class JmsSender implements Sender {
  public static final String QUEUES = "java:global/jms/";

  private final Map<String, Queue> queues = new HashMap<>();

  @Resource(lookup = "java:/JmsXA")
  ConnectionFactory factory;

  @Resource SessionContext context;

  static byte[] body(Message message) {
    try {
      return message.getBody(byte[].class);
    } catch (JMSException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void send(String queue, int first, int count) {
    Queue target = queues.computeIfAbsent(queue, name -> (Queue) context.lookup(QUEUES + name));
    try (JMSContext jms = factory.createContext()) {
      JMSProducer producer = jms.createProducer().setDisableMessageID(true);
      for (int number = first; number < first + count; number++) {
        producer.send(target, Round.body(number));
      }
    }
  }
}
