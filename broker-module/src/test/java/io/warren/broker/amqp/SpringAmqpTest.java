package io.warren.broker.amqp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.Broker;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.adapter.MessageListenerAdapter;

class SpringAmqpTest {
  private final Broker broker = Broker.startTemporary();
  private final CachingConnectionFactory factory = new CachingConnectionFactory(broker.uri());
  private final RabbitTemplate template = new RabbitTemplate(factory);

  public static final class Shouter {
    public String handleMessage(String text) {
      return text.toUpperCase(Locale.ROOT);
    }
  }

  @BeforeEach
  void declare() {
    factory.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.CORRELATED);
    factory.setPublisherReturns(true);
    template.setMandatory(true);
    template.setReplyTimeout(60_000);
    RabbitAdmin admin = new RabbitAdmin(factory);
    Queue queue = QueueBuilder.durable("orders").quorum().deliveryLimit(5).build();
    TopicExchange exchange = new TopicExchange("shop");
    admin.declareQueue(queue);
    admin.declareExchange(exchange);
    admin.declareBinding(BindingBuilder.bind(queue).to(exchange).with("order.*"));
  }

  @AfterEach
  void stop() {
    template.stop();
    factory.destroy();
    broker.close();
  }

  @Test
  void correlatesConfirmsAndReturns() throws Exception {
    CorrelationData routed = new CorrelationData();
    CorrelationData lost = new CorrelationData();

    template.convertAndSend("shop", "order.new", "one", routed);
    template.convertAndSend("shop", "refund.new", "two", lost);

    assertThat(routed.getFuture().get(60, SECONDS).isAck()).isTrue();
    assertThat(routed.getReturned()).isNull();
    assertThat(lost.getFuture().get(60, SECONDS).isAck()).isTrue();
    assertThat(lost.getReturned().getReplyText()).isEqualTo("NO_ROUTE");
    assertThat(template.receiveAndConvert("orders")).isEqualTo("one");
  }

  @Test
  void aListenerContainerAnswersRequests() {
    SimpleMessageListenerContainer container = new SimpleMessageListenerContainer(factory);
    container.setQueueNames("orders");
    container.setReceiveTimeout(50);
    container.setMessageListener(new MessageListenerAdapter(new Shouter()));
    container.start();
    try {
      assertThat(template.convertSendAndReceive("shop", "order.new", "hello")).isEqualTo("HELLO");
      assertThat(template.convertSendAndReceive("shop", "order.new", "again")).isEqualTo("AGAIN");
    } finally {
      container.stop();
    }
  }
}
