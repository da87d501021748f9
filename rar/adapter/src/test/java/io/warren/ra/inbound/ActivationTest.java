package io.warren.ra.inbound;

import static io.warren.api.AmqpMessage.ofText;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpExchange;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.api.IfUnroutable;
import io.warren.ra.BeanFactory;
import io.warren.ra.ContainerTest;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.resource.ResourceException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ActivationTest extends ContainerTest {
  private final List<String> seen = new CopyOnWriteArrayList<>();
  private final BeanFactory bean = BeanFactory.of(message -> seen.add(message.text()));

  @Test
  void namesAWrongProperty() {
    for (String wrong :
        List.of(
            "queue= ",
            "declare=yes",
            "concurrency=0",
            "prefetch=lots",
            "prefetchBytes=1 bucket",
            "maxAttempts=-1",
            "retryDelay=soon",
            "maxRetryDelay=1ms",
            "retryMultiplier=0.5",
            "retryJitter=NaN",
            "order=header:",
            "batchSize=10",
            "bindingKeys=a",
            "queueArguments=x-message-ttl",
            "queueArguments=a='b",
            "queueArguments=x-message-ttl=5")) {
      assertThatThrownBy(() -> container.deploy(bean, "queue=q", wrong), wrong)
          .isInstanceOf(ResourceException.class)
          .hasMessageContaining(wrong.substring(0, wrong.indexOf('=')));
    }
    assertThat(container.connect().findQueue("q").orElseThrow().consumers()).isZero();
  }

  @MessageDriven(
      activationConfig = @ActivationConfigProperty(propertyName = "prefech", propertyValue = "1"))
  static class Misspelt implements AmqpListener {
    @Override
    public void onMessage(AmqpMessage message) {}
  }

  @Test
  void namesAMisspeltProperty() {
    assertThatThrownBy(() -> container.deploy(BeanFactory.of(new Misspelt()), "queue=q"))
        .hasMessageContaining("Unknown activation property prefech")
        .hasMessageContaining("prefetch");
  }

  @Test
  void declaresItsQueueExchangeAndBindingsBeforeItReturns() throws Exception {
    container.deploy(
        bean, "queue=new", "exchange=logs", "bindingKeys= *.error,\r\n 'a,b' ,", "order=Queue");

    AmqpConnection connection = container.connect();
    connection.publish("logs", "web.error", ofText("a"));
    connection.publish("logs", "web.info", ofText("unwanted"), IfUnroutable.DISCARD);
    connection.publish("logs", "a,b", ofText("b"));
    eventually().until(() -> seen.equals(List.of("a", "b")));
  }

  @Test
  void takesAnExistingExchangeAsItIs() throws Exception {
    AmqpConnection connection = container.connect();
    connection.declare(AmqpExchange.direct("jobs"));
    container.deploy(bean, "queue=q", "exchange=jobs");

    connection.publish("jobs", "q", ofText("a"));

    eventually().until(() -> seen.equals(List.of("a")));
    assertThatThrownBy(
            () -> container.deploy(bean, "queue=q", "exchange=jobs", "exchangeType=fanout"))
        .hasMessageContaining("exchangeType");
  }

  @Test
  void aSecondOrderedBeanStandsBy() throws Exception {
    AutoCloseable first = container.deploy(BeanFactory.of(m -> {}), "queue=q", "order=queue");
    container.deploy(bean, "queue=q", "order=queue");
    assertThat(container.connect().findQueue("q").orElseThrow().consumers()).isEqualTo(1);

    first.close();
    container.fill("q", "a");

    eventually().until(() -> seen.equals(List.of("a")));
  }

  @Test
  void typesArgumentsUnlessTheyAreQuoted() {
    var properties = new ActivationProperties(Map.of("t", "n=5, b=TRUE, s=a=b, q='7', e="));

    assertThat(properties.table("t").toJava())
        .isEqualTo(Map.of("n", 5L, "b", true, "s", "a=b", "q", "7", "e", ""));
  }

  @Test
  void delaysGrowToTheirCapWithinTheirJitter() {
    var exact = new RetryPolicy(5, ofSeconds(1), 2, ofSeconds(5), 0);
    assertThat(List.of(1, 2, 3, 4, 1_000_000).stream().map(exact::delayMillis))
        .containsExactly(1000L, 2000L, 4000L, 5000L, 5000L);

    var jittered = new RetryPolicy(5, ofSeconds(1), 2, ofSeconds(5), 0.2);
    for (int i = 0; i < 100; i++) {
      assertThat(jittered.delayMillis(1)).isBetween(800L, 1200L);
      assertThat(jittered.delayMillis(9)).isBetween(4000L, 5000L);
    }
  }
}
