package io.warren.ra;

import static java.time.Duration.ZERO;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpQueue;
import io.warren.broker.session.Gateway;
import io.warren.ra.inbound.WarrenActivationSpec;
import io.warren.ra.outbound.WarrenManagedConnectionFactory;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** The least of an application server, around a real adapter and broker. */
public final class Container implements AutoCloseable {
  public final WarrenResourceAdapter adapter = new WarrenResourceAdapter();
  public final WarrenManagedConnectionFactory pool = new WarrenManagedConnectionFactory();
  public volatile boolean enlisting = true;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  public Container(Path directory) throws ResourceException {
    this(directory, "");
  }

  public Container(Path directory, String settings) throws ResourceException {
    adapter.setDataDir(directory.toString());
    adapter.setSettings(TestSettings.freePorts() + settings);
    pool.setResourceAdapter(adapter);
    adapter.start(context());
  }

  /** Something that answers a method's name and arguments. */
  public interface Answer {
    Object to(String method, Object[] arguments) throws Throwable;
  }

  static <T> T fake(Class<T> type, Answer answer) {
    return type.cast(
        Proxy.newProxyInstance(
            Container.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answer.to(method.getName(), arguments)));
  }

  BootstrapContext context() {
    WorkManager work =
        fake(
            WorkManager.class,
            (method, arguments) -> {
              threads.execute((Work) arguments[0]);
              return null;
            });
    var registry = fake(TransactionSynchronizationRegistry.class, (method, none) -> Jta.status());
    return fake(
        BootstrapContext.class,
        (method, none) -> method.equals("getWorkManager") ? work : registry);
  }

  public void restart() throws ResourceException {
    adapter.stop();
    adapter.start(context());
  }

  public ManagedConnection managedConnection() throws ResourceException {
    return pool.createManagedConnection(null, null);
  }

  /** A factory whose connections are enlisted in the thread's transaction when they are made. */
  public AmqpConnectionFactory factory() {
    ConnectionManager manager =
        (configuration, request) -> {
          ManagedConnection connection = managedConnection();
          if (enlisting) {
            Jta.enlist(connection.getXAResource());
          }
          return connection.getConnection(null, null);
        };
    try {
      return (AmqpConnectionFactory) pool.createConnectionFactory(manager);
    } catch (ResourceException e) {
      throw new IllegalStateException(e);
    }
  }

  public AmqpConnection connect() {
    return factory().connect();
  }

  /** Declares a queue if it is missing, and adds text messages to it. */
  public void fill(String queue, String... texts) {
    try (AmqpConnection connection = connect()) {
      if (connection.findQueue(queue).isEmpty()) {
        connection.declare(AmqpQueue.named(queue));
      }
      connection.inTransaction(
          () -> List.of(texts).forEach(text -> connection.send(queue, AmqpMessage.ofText(text))));
    }
  }

  /** Takes all of a queue's ready messages. */
  public List<String> drain(String queue) {
    List<String> texts = new ArrayList<>();
    try (AmqpConnection connection = connect()) {
      Optional<AmqpMessage> next = connection.receive(queue, ZERO);
      while (next.isPresent()) {
        texts.add(next.get().text());
        next = connection.receive(queue, ZERO);
      }
    }
    return texts;
  }

  public <T> T onEngine(Function<Gateway, T> task) throws ResourceException {
    Gateway gateway = adapter.broker().gateway();
    return CompletableFuture.supplyAsync(() -> task.apply(gateway), gateway.executor()).join();
  }

  /** Activates a bean with properties written as {@code name=value}. Closing undeploys it. */
  public AutoCloseable deploy(BeanFactory bean, String... properties) throws Exception {
    WarrenActivationSpec spec = new WarrenActivationSpec();
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      String setter = "set" + Character.toUpperCase(parts[0].charAt(0)) + parts[0].substring(1);
      WarrenActivationSpec.class.getMethod(setter, String.class).invoke(spec, parts[1]);
    }
    adapter.endpointActivation(bean, spec);
    return () -> adapter.endpointDeactivation(bean, spec);
  }

  @Override
  public void close() {
    adapter.stop();
    threads.shutdownNow();
  }
}
