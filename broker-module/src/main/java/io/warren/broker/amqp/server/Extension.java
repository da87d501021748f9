package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static io.warren.broker.error.ReplyCode.CONNECTION_FORCED;
import static io.warren.broker.error.ReplyCode.NOT_IMPLEMENTED;
import static io.warren.broker.error.ReplyCode.NO_ROUTE;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import io.warren.broker.session.Access;
import io.warren.broker.session.Branch;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Branches;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Session;
import io.warren.broker.session.Transaction;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One channel's side of the XA extension, which docs/xa-extension.md specifies. A request is a
 * publish and its answer a return, because stock clients can neither send nor read new methods.
 */
final class Extension {
  static final String CAPABILITY = "warren_xa";
  static final String EXCHANGE = "amq.warren";

  private static final String FAILURES = "x-warren-failures";

  private final AmqpServer server;
  private final AmqpConnection connection;
  private final AmqpChannel channel;
  private final Session session;
  private final Publishing publishing;
  private final Replies replies;
  private @Nullable String token;
  private @Nullable String owner;

  Extension(
      AmqpServer server,
      AmqpConnection connection,
      AmqpChannel channel,
      Session session,
      Publishing publishing,
      Replies replies) {
    this.server = server;
    this.connection = connection;
    this.channel = channel;
    this.session = session;
    this.publishing = publishing;
    this.replies = replies;
  }

  /** Carries out a request. A refusal is an answer like any other, and closes nothing. */
  void handle(Message message, boolean wantsAnswer) {
    Request request = new Request(message);
    Answer answer;
    try {
      answer = perform(request);
    } catch (BrokerException e) {
      answer = Answer.refusing(e);
    }
    if (wantsAnswer) {
      answer.send(replies, request.operation());
    }
  }

  private Answer perform(Request request) {
    if (token == null && !request.operation().equals("hello")) {
      throw PRECONDITION_FAILED.because("the first request on a channel must be hello");
    }
    return switch (request.operation()) {
      case "hello" -> hello(request);
      case "sync" -> Answer.OK;
      case "check" -> check(request);
      case "commit" -> end(request, Transaction::commit);
      case "prepare" -> end(request, work -> work.prepare(request.branch(), owner()));
      case "commit-prepared" -> finish(request, Branch.State.PREPARED, branches()::commit);
      case "rollback-prepared" -> finish(request, Branch.State.PREPARED, branches()::rollback);
      case "forget" -> finish(request, null, branches()::forget);
      case "recover" -> recover();
      default -> settle(request);
    };
  }

  private Answer hello(Request request) {
    if (token != null) {
      throw PRECONDITION_FAILED.because("this channel has said hello already");
    }
    if (request.has("server")) {
      String claimed = request.name("server") + "@" + connection.handshake().access().user();
      server.participants().claim(claimed, request.name("run"));
      owner = claimed;
    }
    token = server.participants().add(this);
    return Answer.of(
        FieldTable.EMPTY.with("token", token).with("broker", server.participants().brokerId()));
  }

  private Answer check(Request request) {
    MessageProperties properties =
        MessageProperties.NONE.with(Property.HEADERS, request.table("headers"));
    Message probe =
        new Message(request.text("exchange"), request.text("routing-key"), properties, new byte[0]);
    return Answer.of(FieldTable.EMPTY.with("routable", session.isRoutable(probe))).atOnce();
  }

  private Answer settle(Request request) {
    switch (request.operation()) {
      case "limit" -> session.prefetchBytes(request.number("bytes", Long.MAX_VALUE));
      case "release" -> session.release(request.tag());
      case "record-failures" -> session.recordFailures(request.tag(), request.failures());
      case "retry" ->
          session.retry(request.tag(), request.failures(), request.number("delay", Long.MAX_VALUE));
      case "dead-letter" ->
          session.deadLetter(request.tag(), request.reason(), request.table("headers"));
      default -> throw NOT_IMPLEMENTED.because("no operation '" + request.operation() + "'");
    }
    return Answer.OK;
  }

  /** Ends this channel's transaction, with the work of other channels that the request lists. */
  private Answer end(Request request, Consumer<Transaction> ending) {
    Transaction work = server.gateway().begin();
    try {
      Message unroutable = publishing.handOver(work);
      for (Request.Part part : request.parts()) {
        Extension other = server.participants().find(part.token());
        if (other == null) {
          throw CONNECTION_FORCED.because("a channel of this transaction has closed");
        } else if (part.tag() != 0) {
          other.session.ack(part.tag(), false, work);
        } else if (unroutable == null) {
          unroutable = other.publishing.handOver(work);
        }
      }
      if (unroutable != null) {
        return Answer.refusing(NO_ROUTE.because("a mandatory message matches no queue"))
            .with("exchange", unroutable.exchange())
            .with("routing-key", unroutable.routingKey());
      }
      ending.accept(work);
      return Answer.OK;
    } finally {
      work.rollback(); // Nothing, once it has ended.
    }
  }

  /**
   * Acts on a branch that is prepared or, given null, on one that is not; says how it was found.
   */
  private Answer finish(Request request, Branch.@Nullable State due, Consumer<BranchId> action) {
    String asking = owner();
    BranchId id = request.branch();
    // A prepare that its sender has given up on may still be on its way.
    Extension straggler =
        request.has("fence") ? server.participants().find(request.text("fence")) : null;
    if (straggler != null && straggler != this) {
      straggler.channel.fail(PRECONDITION_FAILED.because("its client has given it up"), null);
    }
    Branch branch = branches().find(id);
    if (branch == null || !branch.owner().equals(asking)) {
      return Answer.OK.with("found", "nothing");
    }
    if ((branch.state() == Branch.State.PREPARED) == (due != null)) {
      action.accept(id);
    }
    return Answer.OK.with(
        "found", branch.state().name().toLowerCase(Locale.ROOT).replace('_', '-'));
  }

  private Answer recover() {
    String asking = owner();
    String lines =
        branches().list().stream()
            .filter(branch -> branch.owner().equals(asking))
            .map(branch -> branch.id() + "\n")
            .collect(Collectors.joining());
    return Answer.OK.withBody(lines.getBytes(US_ASCII));
  }

  private Branches branches() {
    return server.gateway().branches();
  }

  /** The permission is asked each time, because it can be taken away from a connected user. */
  private String owner() {
    Access access = connection.handshake().access();
    String virtualHost = connection.handshake().virtualHost();
    if (owner == null) {
      throw PRECONDITION_FAILED.because("this channel's hello named no server");
    } else if (!access.allows(Access.Permission.WRITE, virtualHost, EXCHANGE)) {
      throw ACCESS_REFUSED.because(
          "XA needs write access to '%s' in vhost '%s', which user '%s' does not have"
              .formatted(EXCHANGE, virtualHost, access.user()));
    }
    return owner;
  }

  /** After hello a delivery says how often it has failed, and no publisher can say it instead. */
  Delivery annotate(Delivery delivery) {
    MessageProperties properties = delivery.message().properties();
    if (token == null || (delivery.failures() == 0 && properties.header(FAILURES) == null)) {
      return delivery;
    }
    Message message =
        delivery.message().withProperties(properties.withHeader(FAILURES, delivery.failures()));
    return new Delivery(delivery.tag(), message, delivery.redelivered(), delivery.failures());
  }

  void close() {
    if (token != null) {
      server.participants().remove(token, owner);
    }
  }
}
