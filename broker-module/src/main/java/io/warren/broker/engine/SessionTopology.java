package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.NOT_FOUND;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static io.warren.broker.session.Access.Permission.CONFIGURE;
import static io.warren.broker.session.Access.Permission.READ;
import static io.warren.broker.session.Access.Permission.WRITE;

import io.warren.broker.engine.queue.Queue;
import io.warren.broker.engine.queue.QueueSettings;
import io.warren.broker.engine.routing.Binding;
import io.warren.broker.engine.routing.Exchange;
import io.warren.broker.message.FieldTable;
import io.warren.broker.session.BindingDefinition;
import io.warren.broker.session.BindingDefinition.Target;
import io.warren.broker.session.ExchangeDefinition;
import io.warren.broker.session.QueueDefinition;
import io.warren.broker.session.QueueStatus;
import io.warren.broker.session.Topology;
import org.jspecify.annotations.Nullable;

/** Checks one session's declarations against permissions, locks and what exists. */
final class SessionTopology implements Topology {
  private final EngineSession session;
  private final EngineClient client;
  private final VirtualHost host;
  private @Nullable String lastQueue;

  SessionTopology(EngineSession session, EngineClient client) {
    this.session = session;
    this.client = client;
    this.host = client.host;
  }

  @Override
  public void declareExchange(ExchangeDefinition given) {
    session.run(
        () -> {
          String name = exchangeName(given.name());
          ExchangeDefinition wanted =
              new ExchangeDefinition(
                  name,
                  given.type(),
                  given.durable(),
                  given.autoDelete(),
                  given.internal(),
                  given.arguments());
          client.checkExchange(CONFIGURE, name);
          String alternate = new Exchange(wanted, host.describe("exchange", name)).alternate();
          Exchange existing = host.exchange(name);
          if (existing != null) {
            Equivalence.check(existing.definition(), wanted, host.describe("exchange", name));
            return;
          }
          checkNotReserved("exchange", name);
          if (alternate != null) {
            client.checkExchange(READ, name);
            client.checkExchange(WRITE, alternate);
          }
          host.declarations.createExchange(wanted);
        });
  }

  @Override
  public void checkExchange(String name) {
    session.run(() -> host.existingExchange(exchangeName(name)));
  }

  @Override
  public void deleteExchange(String given, boolean ifUnused) {
    session.run(
        () -> {
          String name = exchangeName(given);
          if (Names.isBuiltIn(name)) {
            throw ACCESS_REFUSED.because(
                "deletion of system " + host.describe("exchange", name) + " not allowed");
          }
          client.checkExchange(CONFIGURE, name);
          Exchange exchange = host.exchange(name);
          if (exchange == null) {
            return;
          }
          if (ifUnused && exchange.hasBindings()) {
            throw PRECONDITION_FAILED.because(host.describe("exchange", name) + " in use");
          }
          host.declarations.deleteExchange(exchange);
        });
  }

  @Override
  public QueueStatus declareQueue(QueueDefinition given) {
    return session.call(
        () -> {
          String name = Names.clean(given.name());
          if (name.startsWith(Names.DIRECT_REPLY)) {
            return replyStatus(name);
          }
          checkNotReserved("queue", name);
          return used(
              declare(
                  new QueueDefinition(
                      name.isEmpty() ? Names.generate("amq.gen-") : name,
                      given.durable(),
                      given.exclusive(),
                      given.autoDelete(),
                      given.arguments())));
        });
  }

  private Queue declare(QueueDefinition given) {
    String name = given.name();
    client.checkQueue(CONFIGURE, name);
    Queue queue = name.equals(Names.PARKED) ? host.declarations.parkedQueue() : host.queue(name);
    QueueDefinition wanted =
        host.engine.policies().prefersQuorumQueues(host.name())
            ? preferQuorum(given, queue)
            : given;
    if (queue != null) {
      client.checkNotLockedOut(queue);
      if (queue.definition().exclusive() != wanted.exclusive()) {
        throw EngineClient.lockedOut(queue);
      }
    }
    QueueSettings settings =
        QueueSettings.of(wanted, FieldTable.EMPTY, host.describe("queue", name));
    if (queue != null) {
      Equivalence.check(queue, wanted, settings);
      return queue;
    }
    String deadLetterExchange = settings.deadLetterExchange();
    if (deadLetterExchange != null) {
      client.checkQueue(READ, name);
      client.checkExchange(WRITE, deadLetterExchange);
    }
    queue = host.declarations.createQueue(wanted);
    if (wanted.exclusive()) {
      client.own(queue);
    }
    return queue;
  }

  /**
   * Gives a queue the quorum type, unless it names a type, cannot have that one, or has another.
   */
  static QueueDefinition preferQuorum(QueueDefinition queue, @Nullable Queue existing) {
    if (QueueSettings.namesType(queue.arguments())
        || !queue.durable()
        || queue.exclusive()
        || queue.autoDelete()
        || (existing != null && !existing.settings().quorum())) {
      return queue;
    }
    return new QueueDefinition(
        queue.name(), true, false, false, queue.arguments().with("x-queue-type", "quorum"));
  }

  @Override
  public QueueStatus checkQueue(String given) {
    return session.call(
        () -> {
          String name = queueName(given);
          return name.startsWith(Names.DIRECT_REPLY) ? replyStatus(name) : used(unlocked(name));
        });
  }

  private QueueStatus replyStatus(String name) {
    if (!name.equals(Names.DIRECT_REPLY) && !host.replyQueues.containsKey(name)) {
      throw NOT_FOUND.because("no " + host.describe("queue", name));
    }
    return new QueueStatus(name, 0, 1);
  }

  private QueueStatus used(Queue queue) {
    lastQueue = queue.name();
    queue.touch();
    queue.tidy();
    return queue.status();
  }

  @Override
  public long deleteQueue(String given, boolean ifUnused, boolean ifEmpty) {
    return session.call(
        () -> {
          String name = queueName(given);
          client.checkQueue(CONFIGURE, name);
          if (host.queue(name) == null) {
            return 0L;
          }
          Queue queue = unlocked(name);
          QueueStatus status = queue.status();
          if (ifEmpty && status.messages() + queue.depth().waiting() > 0) {
            throw PRECONDITION_FAILED.because(queue + " not empty");
          }
          if (ifUnused && status.consumers() > 0) {
            throw PRECONDITION_FAILED.because(queue + " in use");
          }
          host.declarations.deleteQueue(queue);
          return status.messages();
        });
  }

  @Override
  public long purgeQueue(String name) {
    return session.call(() -> readable(name).purge());
  }

  @Override
  public void bind(BindingDefinition given) {
    session.run(() -> host.declarations.bind(unlocked(host.resolve(permitted(given)))));
  }

  @Override
  public void unbind(BindingDefinition given) {
    session.run(
        () -> {
          BindingDefinition wanted = permitted(given);
          boolean toQueue = wanted.target() == Target.QUEUE;
          if (host.exchange(wanted.source()) != null
              && (toQueue ? host.queue(wanted.destination()) : host.exchange(wanted.destination()))
                  != null) {
            Binding binding = host.resolve(wanted);
            if (binding.source().has(binding)) {
              host.declarations.unbind(unlocked(binding));
            }
          }
        });
  }

  /** The binding with its names spelt out, if the user may make it. */
  private BindingDefinition permitted(BindingDefinition given) {
    boolean toQueue = given.target() == Target.QUEUE;
    String destination =
        toQueue ? queueName(given.destination()) : exchangeName(given.destination());
    String source = exchangeName(given.source());
    Names.checkLength("binding key", given.key());
    if (toQueue) {
      client.checkQueue(WRITE, destination);
    } else {
      client.checkExchange(WRITE, destination);
    }
    client.checkExchange(READ, source);
    String key = given.destination().isEmpty() && given.key().isEmpty() ? destination : given.key();
    return new BindingDefinition(source, given.target(), destination, key, given.arguments());
  }

  /** A queue that this client may take messages from. */
  Queue readable(String given) {
    String name = queueName(given);
    client.checkQueue(READ, name);
    return unlocked(name);
  }

  private Queue unlocked(String name) {
    Queue queue = host.existingQueue(name);
    client.checkNotLockedOut(queue);
    return queue;
  }

  private Binding unlocked(Binding binding) {
    if (binding.destination() instanceof Queue queue) {
      client.checkNotLockedOut(queue);
    }
    return binding;
  }

  private String queueName(String given) {
    if (!given.isEmpty()) {
      return Names.clean(given);
    }
    if (lastQueue == null) {
      throw NOT_FOUND.because("no previously declared queue");
    }
    return lastQueue;
  }

  static String exchangeName(String given) {
    String name = Names.clean(given);
    if (name.isEmpty()) {
      throw ACCESS_REFUSED.because("operation not permitted on the default exchange");
    }
    return name;
  }

  static void checkNotReserved(String kind, String name) {
    if (name.startsWith(Names.RESERVED_PREFIX)) {
      throw ACCESS_REFUSED.because(
          "%s name '%s' contains reserved prefix 'amq.*'".formatted(kind, name));
    }
  }
}
