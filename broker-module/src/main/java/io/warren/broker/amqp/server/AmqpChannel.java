package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.ACCESS_REQUEST_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static io.warren.broker.amqp.codec.Method.CHANNEL_CLOSE;
import static io.warren.broker.amqp.codec.Method.CHANNEL_CLOSE_OK;
import static io.warren.broker.amqp.codec.Method.CHANNEL_FLOW_OK;
import static io.warren.broker.amqp.codec.Method.CHANNEL_OPEN_OK;
import static io.warren.broker.error.ReplyCode.CHANNEL_ERROR;
import static io.warren.broker.error.ReplyCode.COMMAND_INVALID;
import static io.warren.broker.error.ReplyCode.NOT_IMPLEMENTED;

import io.netty.buffer.ByteBuf;
import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.ContentAssembler;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Client;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Session;
import io.warren.broker.session.SessionListener;
import org.jspecify.annotations.Nullable;

/** One channel, from open to close: hands each method to the part that knows it. */
final class AmqpChannel implements SessionListener {
  private enum State {
    OPEN,
    /** We have closed it, and discard what comes until the client agrees. */
    CLOSING,
    /** Its number is free, though its last replies may still wait for the disk. */
    CLOSED
  }

  private final int number;
  private final AmqpServer server;
  private final AmqpConnection connection;
  private final Outbox outbox;
  private final Replies replies;
  private final Session session;
  private final ContentAssembler content;
  private final Publishing publishing;
  private final Consuming consuming;
  private final Declaring declaring;
  private final Extension extension;
  private State state = State.OPEN;
  private boolean refusedDelivery;

  /** Opens a channel. Its replies follow those of the one that last had its number. */
  AmqpChannel(
      int number,
      AmqpServer server,
      AmqpConnection connection,
      Client client,
      @Nullable AmqpChannel predecessor) {
    this.number = number;
    this.server = server;
    this.connection = connection;
    this.outbox = connection.outbox();
    this.replies =
        predecessor != null ? predecessor.replies : new Replies(number, server.gateway(), outbox);
    this.session = client.openSession(this);
    this.content = new ContentAssembler(server.limits().messageSize(), connection.inbox().memory());
    this.publishing = new Publishing(server, connection, session, replies, content);
    this.consuming = new Consuming(session, replies);
    this.declaring = new Declaring(session.topology(), replies);
    this.extension = new Extension(server, connection, this, session, publishing, replies);
    session.acknowledgementTimeout(server.limits().acknowledgement().toMillis());
    replies.send(() -> replies.frame(CHANNEL_OPEN_OK).longString(new byte[0]).end());
  }

  int number() {
    return number;
  }

  boolean isOpen() {
    return state == State.OPEN;
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** Handles a method, or returns false if it has to wait. */
  boolean method(Method method, Arguments in) {
    if (state != State.OPEN) {
      return whileClosing(method);
    }
    content.checkIdle(method);
    switch (method) {
      case BASIC_ACK -> session.ack(in.int64(), in.bit(), publishing.transaction());
      case BASIC_NACK -> session.reject(in.int64(), in.bit(), in.bit(), publishing.transaction());
      case BASIC_REJECT -> session.reject(in.int64(), false, in.bit(), publishing.transaction());
      case BASIC_PUBLISH -> {
        return outbox.hasRoomForReply() && publishing.begin(in);
      }
      default -> {
        if (!outbox.hasRoomForReply()
            || (method == Method.BASIC_GET && !outbox.hasRoomForMessage())) {
          return false;
        }
        request(method, in);
      }
    }
    return true;
  }

  private void request(Method method, Arguments in) {
    switch (method) {
      case BASIC_GET -> consuming.get(in, extension::annotate);
      case BASIC_QOS -> consuming.qos(in);
      case BASIC_CONSUME -> consuming.consume(in);
      case BASIC_CANCEL -> consuming.cancel(in);
      case BASIC_RECOVER -> consuming.recover(in, true);
      case BASIC_RECOVER_ASYNC -> consuming.recover(in, false);
      case CONFIRM_SELECT -> publishing.selectConfirms(in);
      case TX_SELECT -> publishing.selectTransactions();
      case TX_COMMIT -> publishing.commit();
      case TX_ROLLBACK -> publishing.rollback();
      case EXCHANGE_DECLARE -> declaring.declareExchange(in);
      case EXCHANGE_DELETE -> declaring.deleteExchange(in);
      case EXCHANGE_BIND -> declaring.bindExchange(in);
      case EXCHANGE_UNBIND -> declaring.unbindExchange(in);
      case QUEUE_DECLARE -> declaring.declareQueue(in);
      case QUEUE_DELETE -> consuming.tellCancelledAfter(() -> declaring.deleteQueue(in));
      case QUEUE_PURGE -> declaring.purgeQueue(in);
      case QUEUE_BIND -> declaring.bindQueue(in);
      case QUEUE_UNBIND -> declaring.unbindQueue(in);
      case ACCESS_REQUEST -> replies.send(() -> replies.frame(ACCESS_REQUEST_OK).uint16(1).end());
      case CHANNEL_FLOW -> flow(in.bit());
      case CHANNEL_OPEN -> throw CHANNEL_ERROR.because("second 'channel.open' seen");
      case CHANNEL_CLOSE -> closeAtClientsWish();
      default -> throw COMMAND_INVALID.because("a client may not send " + method + " here");
    }
  }

  private void flow(boolean active) {
    if (!active) {
      throw NOT_IMPLEMENTED.because("active=false");
    }
    replies.send(() -> replies.frame(CHANNEL_FLOW_OK).bit(true).end());
  }

  void contentHeader(Arguments header) {
    content.header(header);
    publishing.publishIfComplete(extension);
  }

  boolean bodyBytes(ByteBuf in, int count) {
    return content.append(in, count);
  }

  void bodyFrameEnd() {
    content.checkBodyDue();
    publishing.publishIfComplete(extension);
  }

  private boolean whileClosing(Method method) {
    if (method == CHANNEL_CLOSE) {
      if (!outbox.hasRoomForReply()) {
        return false;
      }
      replies.send(CHANNEL_CLOSE_OK);
    } else if (method == CHANNEL_CLOSE_OK) {
      state = State.CLOSED;
      replies.send(this::forget);
    }
    return true;
  }

  /** Close-ok waits for the disk, so that a clean close vouches for the acks before it. */
  private void closeAtClientsWish() {
    release();
    state = State.CLOSED;
    replies.sendWhenDurable(CHANNEL_CLOSE_OK);
    replies.send(this::forget);
  }

  private void forget() {
    connection.channels().forget(number, this);
  }

  /** Closes the channel for an error in a method, or in none. */
  void fail(BrokerException cause, @Nullable Method culprit) {
    if (state == State.OPEN) {
      release();
      replies.send(() -> AmqpConnection.endClose(replies.frame(CHANNEL_CLOSE), cause, culprit));
    }
  }

  /** Gives up everything that the channel holds in the engine. */
  void release() {
    if (state == State.OPEN) {
      state = State.CLOSING;
      try {
        extension.close();
        publishing.close();
      } finally {
        session.close();
      }
    }
  }

  /** Asks for deliveries again, if one was refused. */
  void resume() {
    if (refusedDelivery && state == State.OPEN) {
      refusedDelivery = false;
      session.resume();
    }
  }

  ChannelStatus status() {
    return publishing.status(number, consuming);
  }

  @Override
  public boolean canReceive() {
    if (isOpen()
        && connection.isOpen()
        && !replies.holdsDeliveries()
        && outbox.hasRoomForDelivery()) {
      return true;
    }
    refusedDelivery = true;
    return false;
  }

  @Override
  public void deliver(String consumerTag, Delivery delivery) {
    consuming.deliver(consumerTag, extension.annotate(delivery));
  }

  @Override
  public void cancelled(String consumerTag) {
    if (isOpen() && connection.isOpen() && connection.understands("consumer_cancel_notify")) {
      consuming.tellCancelled(consumerTag);
    }
  }

  @Override
  public void closed(BrokerException cause) {
    server.gateway().executor().execute(() -> connection.channels().refuse(this, cause, null));
  }
}
