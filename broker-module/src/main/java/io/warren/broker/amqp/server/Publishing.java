package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.BASIC_RETURN;
import static io.warren.broker.amqp.codec.Method.CONFIRM_SELECT_OK;
import static io.warren.broker.amqp.codec.Method.TX_COMMIT_OK;
import static io.warren.broker.amqp.codec.Method.TX_ROLLBACK_OK;
import static io.warren.broker.amqp.codec.Method.TX_SELECT_OK;
import static io.warren.broker.error.ReplyCode.NOT_IMPLEMENTED;
import static io.warren.broker.error.ReplyCode.NO_ROUTE;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.ContentAssembler;
import io.warren.broker.message.Message;
import io.warren.broker.session.Publication;
import io.warren.broker.session.Session;
import io.warren.broker.session.Transaction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A channel's publishes, with their returns and their confirms or transaction. */
final class Publishing {
  private final AmqpServer server;
  private final AmqpConnection connection;
  private final Session session;
  private final Replies replies;
  private final ContentAssembler content;

  private String exchange = "";
  private String routingKey = "";
  private boolean mandatory;

  private @Nullable Confirms confirms;
  private boolean transactional;
  private @Nullable Transaction transaction;
  private final List<Message> uncommittedReturns = new ArrayList<>();

  private long published;
  private long returned;

  Publishing(
      AmqpServer server,
      AmqpConnection connection,
      Session session,
      Replies replies,
      ContentAssembler content) {
    this.server = server;
    this.connection = connection;
    this.session = session;
    this.replies = replies;
    this.content = content;
  }

  /** Reads basic.publish, or returns false if it has to wait. */
  boolean begin(Arguments in) {
    in.uint16(); // reserved
    exchange = in.shortString(exchange);
    routingKey = in.shortString(routingKey);
    mandatory = in.bit();
    if (in.bit()) {
      throw NOT_IMPLEMENTED.because("immediate=true");
    }
    // A request adds no message, and may be the commit that frees the disk.
    if (!(exchange.equals(Extension.EXCHANGE) || server.blocked().admit(connection))
        || (mandatory && !connection.outbox().hasRoomForMessage())) {
      return false;
    }
    content.begin();
    return true;
  }

  void publishIfComplete(Extension extension) {
    if (!content.isComplete()) {
      return;
    }
    Message message = content.finish(exchange, routingKey);
    if (exchange.equals(Extension.EXCHANGE) && confirms == null) {
      extension.handle(message, mandatory);
      return;
    }
    Publication outcome = session.publish(message, transaction());
    published++;
    if (mandatory && outcome == Publication.UNROUTABLE) {
      unroutable(message.withoutBcc());
    }
    if (confirms != null && confirms.add(outcome != Publication.REFUSED)) {
      connection.channels().confirmAfterRead(confirms);
    }
  }

  private void unroutable(Message message) {
    if (!transactional) {
      sendReturn(message);
    } else if (server.outbound().addUncommittedReturns(message.weight())) {
      uncommittedReturns.add(message);
    } else {
      throw PRECONDITION_FAILED.because("too many unroutable mandatory messages await a commit");
    }
  }

  private void sendReturn(Message message) {
    returned++;
    replies.send(
        message.weight(),
        () ->
            replies
                .frame(BASIC_RETURN)
                .uint16(NO_ROUTE.number())
                .shortString(NO_ROUTE.name())
                .shortString(message.exchange())
                .shortString(message.routingKey())
                .end(message.properties(), message.body()));
  }

  void selectConfirms(Arguments in) {
    if (transactional) {
      throw PRECONDITION_FAILED.because("cannot switch from tx to confirm mode");
    }
    if (confirms == null) {
      confirms = new Confirms(replies);
    }
    if (!in.bit()) {
      replies.send(CONFIRM_SELECT_OK);
    }
  }

  void selectTransactions() {
    if (confirms != null) {
      throw PRECONDITION_FAILED.because("cannot switch from confirm to tx mode");
    }
    transactional = true;
    replies.send(TX_SELECT_OK);
  }

  /** What publishes and settlements join, if the channel is transactional. */
  @Nullable Transaction transaction() {
    if (transactional && transaction == null) {
      transaction = server.gateway().begin();
    }
    return transaction;
  }

  void commit() {
    checkTransactional();
    Transaction ending = transaction;
    transaction = null;
    if (ending != null) {
      ending.commit();
    }
    uncommittedReturns.forEach(this::sendReturn);
    forgetReturns();
    replies.sendWhenDurable(TX_COMMIT_OK);
  }

  /** Moves the open transaction's work into another, and returns a message it could not route. */
  @Nullable Message handOver(Transaction heir) {
    Message unroutable = uncommittedReturns.isEmpty() ? null : uncommittedReturns.get(0);
    forgetReturns();
    if (transaction != null) {
      heir.absorb(transaction);
      transaction = null;
    }
    return unroutable;
  }

  void rollback() {
    checkTransactional();
    abandonTransaction();
    replies.send(TX_ROLLBACK_OK);
  }

  private void checkTransactional() {
    if (!transactional) {
      throw PRECONDITION_FAILED.because("channel is not transactional");
    }
  }

  private void abandonTransaction() {
    forgetReturns();
    Transaction ending = transaction;
    transaction = null;
    if (ending != null) {
      ending.rollback();
    }
  }

  private void forgetReturns() {
    for (Message message : uncommittedReturns) {
      server.outbound().addUncommittedReturns(-message.weight());
    }
    uncommittedReturns.clear();
  }

  /** Drops what is unfinished. What was published is still confirmed, ahead of the close. */
  void close() {
    content.discard();
    if (confirms != null) {
      confirms.endBatch();
    }
    abandonTransaction();
  }

  ChannelStatus status(int number, Consuming consuming) {
    return new ChannelStatus(
        number,
        session,
        confirms != null,
        transactional,
        consuming.prefetchPerConsumer(),
        consuming.prefetchPerChannel(),
        published,
        confirms == null ? 0 : confirms.unconfirmed(),
        returned,
        consuming.delivered());
  }
}
