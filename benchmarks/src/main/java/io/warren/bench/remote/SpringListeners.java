package io.warren.bench.remote;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;

import io.warren.bench.Result;
import io.warren.bench.server.app.Round;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;

/**
 * The benchmark's beans as Spring listeners, in this JVM. Like the beans they acknowledge a message
 * after handling it, and after committing what it sent, as mandatory and on another connection.
 * Prefetch is Spring's default.
 */
final class SpringListeners implements AutoCloseable {
  private static final String PREFIX = "spring.";
  private static final int CONCURRENCY = 16;

  private final CachingConnectionFactory connections;
  private final RabbitTemplate template;
  private final List<SimpleMessageListenerContainer> containers = new ArrayList<>();

  SpringListeners(int port) {
    connections = new CachingConnectionFactory("127.0.0.1", port);
    template = new RabbitTemplate(connections);
    template.setChannelTransacted(true);
    template.setUsePublisherConnection(true);
    template.setMandatory(true);
    template.setReturnsCallback(returned -> {});
    for (String queue : List.of(Round.PLAIN, Round.SINK)) {
      listen(queue, message -> Round.current().arrive(queue, message.getBody()));
    }
    listen(
        Round.RELAY,
        message -> {
          int number = Round.current().arrive(Round.RELAY, message.getBody());
          template.send(PREFIX + Round.SINK, new Message(Round.body(number)));
        });
  }

  private void listen(String queue, MessageListener listener) {
    RabbitAdmin admin = new RabbitAdmin(connections);
    admin.declareQueue(QueueBuilder.durable(PREFIX + queue).quorum().build());
    admin.purgeQueue(PREFIX + queue);
    var container = new SimpleMessageListenerContainer(connections);
    container.setQueueNames(PREFIX + queue);
    container.setConcurrentConsumers(CONCURRENCY);
    container.setMessageListener(listener);
    container.start();
    containers.add(container);
  }

  /** Fills a queue, and times its draining. */
  Result drain(String queue, int count) throws InterruptedException {
    Round round = Round.begin(count);
    template.execute(
        channel -> {
          for (int number = 0; number < count; number++) {
            channel.basicPublish("", PREFIX + queue, MINIMAL_PERSISTENT_BASIC, Round.body(number));
            if (number % 500 == 499 || number == count - 1) {
              channel.txCommit();
            }
          }
          return count;
        });
    Duration cpu = cpuTime();
    Result result = Result.of(count, round.drain(queue)).withCpu(cpuTime().minus(cpu));
    if (queue.equals(Round.RELAY)) {
      round.drain(Round.SINK);
    }
    return result;
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  @Override
  public void close() {
    containers.forEach(SimpleMessageListenerContainer::stop);
    connections.destroy();
  }
}
