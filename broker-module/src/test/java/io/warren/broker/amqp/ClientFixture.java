package io.warren.broker.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.Return;
import com.rabbitmq.client.ShutdownSignalException;
import io.warren.broker.Broker;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A fresh broker for each test, and RabbitMQ's own client connected to it. */
@Timeout(120)
public abstract class ClientFixture {
  protected static final int PATIENCE_SECONDS = 60;

  @TempDir private Path directory;
  private final List<Connection> connections = new ArrayList<>();
  protected Broker broker;
  protected Connection connection;
  protected Channel channel;

  protected interface Steps {
    void run(Channel channel) throws Exception;
  }

  @BeforeEach
  protected void startBroker() throws Exception {
    start(settings -> settings);
  }

  private void start(UnaryOperator<Settings> change) throws Exception {
    Settings settings = Settings.defaults().withFreePorts().with(Settings.DATA_DIR, directory);
    broker = Broker.start(change.apply(settings));
    connection = connect();
    channel = connection.createChannel();
  }

  @AfterEach
  protected void stopBroker() {
    connections.forEach(each -> each.abort(1000));
    connections.clear();
    broker.close();
  }

  protected void restart() throws Exception {
    restart(settings -> settings);
  }

  protected void restart(UnaryOperator<Settings> change) throws Exception {
    stopBroker();
    start(change);
  }

  protected ConnectionFactory factory() {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost("127.0.0.1");
    factory.setPort(broker.port());
    factory.setAutomaticRecoveryEnabled(false);
    return factory;
  }

  protected Connection connect() throws Exception {
    Connection opened = factory().newConnection();
    connections.add(opened);
    return opened;
  }

  protected static ConditionFactory eventually() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(PATIENCE_SECONDS));
  }

  /** Declares a durable queue. */
  protected void queue(String name) throws IOException {
    queue(name, Map.of());
  }

  protected void queue(String name, Map<String, Object> arguments) throws IOException {
    channel.queueDeclare(name, true, false, false, arguments);
  }

  protected void boundQueue(String name, String exchange, String key) throws IOException {
    queue(name);
    channel.queueBind(name, exchange, key);
  }

  /** Persistent, unless the test says otherwise. */
  protected static BasicProperties.Builder properties() {
    return new BasicProperties.Builder().deliveryMode(2);
  }

  protected void send(String queue, String... bodies) throws IOException {
    for (String body : bodies) {
      send(queue, properties(), body);
    }
  }

  protected void send(String queue, BasicProperties.Builder properties, String body)
      throws IOException {
    publish("", queue, properties, body);
  }

  protected void publish(String exchange, String key, String body) throws IOException {
    publish(exchange, key, properties(), body);
  }

  protected void publish(
      String exchange, String key, BasicProperties.Builder properties, String body)
      throws IOException {
    channel.basicPublish(exchange, key, properties.build(), body.getBytes(UTF_8));
  }

  protected void publishMandatory(String exchange, String key) throws IOException {
    channel.basicPublish(exchange, key, true, null, key.getBytes(UTF_8));
  }

  /** Collects what is returned to the channel from now on. */
  protected List<Return> returns() {
    List<Return> returns = new CopyOnWriteArrayList<>();
    channel.addReturnListener(returns::add);
    return returns;
  }

  /** Returns once the broker has handled everything sent on the channel. */
  protected static void roundTrip(Channel channel) throws IOException {
    channel.exchangeDeclarePassive("amq.direct");
  }

  protected int depth(String queue) throws IOException {
    return channel.queueDeclarePassive(queue).getMessageCount();
  }

  /** Waits for a message, and leaves it unacknowledged. */
  protected GetResponse take(String queue) {
    return eventually().until(() -> channel.basicGet(queue, false), response -> response != null);
  }

  protected long takeTag(String queue) {
    return take(queue).getEnvelope().getDeliveryTag();
  }

  /** Removes the messages that are ready now, and returns their bodies. */
  protected List<String> drain(String queue) throws IOException {
    List<String> bodies = new ArrayList<>();
    for (GetResponse got; (got = channel.basicGet(queue, true)) != null; ) {
      bodies.add(text(got.getBody()));
    }
    return bodies;
  }

  protected static String text(byte[] body) {
    return new String(body, UTF_8);
  }

  protected static String header(GetResponse message, String name) {
    return String.valueOf(message.getProps().getHeaders().get(name));
  }

  protected boolean queueExists(String name) throws Exception {
    return succeeds(other -> other.queueDeclarePassive(name));
  }

  protected boolean exchangeExists(String name) throws Exception {
    return succeeds(other -> other.exchangeDeclarePassive(name));
  }

  private boolean succeeds(Steps steps) throws Exception {
    Channel other = connection.createChannel();
    if (catchThrowable(() -> steps.run(other)) == null) {
      other.close();
      return true;
    }
    assertThat(closeOf(other).getReplyCode()).isEqualTo(404);
    return false;
  }

  /** Asserts that the steps make the broker close a new channel with this code. */
  protected AMQP.Channel.Close refused(int code, Steps steps) throws IOException {
    return refused(code, connection.createChannel(), steps);
  }

  protected static AMQP.Channel.Close refused(int code, Channel on, Steps steps) {
    provoke(on, steps);
    AMQP.Channel.Close close = closeOf(on);
    assertThat(close.getReplyCode()).as(close.getReplyText()).isEqualTo(code);
    return close;
  }

  /** Asserts that the steps make the broker close a new connection with this code. */
  protected void connectionRefused(int code, Steps steps) throws Exception {
    ShutdownSignalException signal = provoke(connect().createChannel(), steps);
    assertThat(signal.getReason())
        .isInstanceOfSatisfying(
            AMQP.Connection.Close.class, close -> assertThat(close.getReplyCode()).isEqualTo(code));
  }

  private static ShutdownSignalException provoke(Channel on, Steps steps) {
    Throwable thrown =
        catchThrowable(
            () -> {
              steps.run(on);
              roundTrip(on);
            });
    assertThat(thrown).as("a refusal").isNotNull();
    assertThat(on.getCloseReason()).as("the close after %s", thrown).isNotNull();
    return on.getCloseReason();
  }

  private static AMQP.Channel.Close closeOf(Channel closed) {
    assertThat(closed.getCloseReason().getReason()).isInstanceOf(AMQP.Channel.Close.class);
    return (AMQP.Channel.Close) closed.getCloseReason().getReason();
  }

  protected Receiver consume(String queue) throws IOException {
    return new Receiver(channel, queue, false, Map.of());
  }

  /** A consumer whose deliveries the test takes one by one. */
  protected static final class Receiver {
    public final String tag;
    public final List<String> cancellations = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Delivery> deliveries = new LinkedBlockingQueue<>();

    public Receiver(Channel on, String queue, boolean autoAck, Map<String, Object> arguments)
        throws IOException {
      tag =
          on.basicConsume(
              queue,
              autoAck,
              arguments,
              (tag, each) -> deliveries.add(each),
              tag -> cancellations.add(tag));
    }

    public Delivery next() throws InterruptedException {
      Delivery delivery = deliveries.poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
      assertThat(delivery).as("a delivery").isNotNull();
      return delivery;
    }

    /** Asserts the next bodies, and returns the last one's tag. */
    public long expect(String... bodies) throws InterruptedException {
      List<Delivery> got = new ArrayList<>();
      while (got.size() < bodies.length) {
        got.add(next());
      }
      assertThat(got).map(each -> text(each.getBody())).isEqualTo(Arrays.asList(bodies));
      return got.get(got.size() - 1).getEnvelope().getDeliveryTag();
    }
  }
}
