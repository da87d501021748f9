package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.codec.Method.BASIC_CANCEL;
import static io.warren.broker.amqp.codec.Method.BASIC_CANCEL_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_CONSUME_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_DELIVER;
import static io.warren.broker.amqp.codec.Method.BASIC_GET_EMPTY;
import static io.warren.broker.amqp.codec.Method.BASIC_GET_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_QOS_OK;
import static io.warren.broker.amqp.codec.Method.BASIC_RECOVER_OK;
import static io.warren.broker.error.ReplyCode.NOT_IMPLEMENTED;

import io.warren.broker.amqp.codec.Arguments;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.message.Message;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Fetched;
import io.warren.broker.session.Session;
import io.warren.broker.session.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A channel's consumers and gets. */
final class Consuming {
  private final Session session;
  private final Replies replies;
  private int prefetchPerConsumer;
  private int prefetchPerChannel;
  private long delivered;
  private @Nullable List<String> untold;

  Consuming(Session session, Replies replies) {
    this.session = session;
    this.replies = replies;
  }

  void qos(Arguments in) {
    long size = in.uint32();
    int count = in.uint16();
    if (size != 0) {
      throw NOT_IMPLEMENTED.because("prefetch_size!=0 (" + size + ")");
    }
    boolean global = in.bit();
    replies.send(BASIC_QOS_OK);
    if (!global) {
      prefetchPerConsumer = count;
      session.prefetchPerConsumer(count);
    }
    // As in RabbitMQ, setting the consumers' limit lifts the channel's.
    prefetchPerChannel = global ? count : 0;
    session.prefetchPerSession(prefetchPerChannel);
  }

  void consume(Arguments in) {
    in.uint16(); // reserved
    String queue = in.shortString();
    String wantedTag = in.shortString();
    in.bit(); // no-local, which RabbitMQ ignores too
    boolean autoAck = in.bit();
    boolean exclusive = in.bit();
    boolean noWait = in.bit();
    String tag =
        session.consume(new Subscription(queue, wantedTag, autoAck, exclusive, in.table()));
    if (!noWait) {
      replies.send(() -> replies.frame(BASIC_CONSUME_OK).shortString(tag).end());
    }
    replies.precedeDeliveries();
  }

  void cancel(Arguments in) {
    String tag = in.shortString();
    boolean noWait = in.bit();
    session.cancel(tag);
    if (!noWait) {
      replies.send(() -> replies.frame(BASIC_CANCEL_OK).shortString(tag).end());
    }
  }

  void tellCancelled(String tag) {
    if (untold != null) {
      untold.add(tag);
    } else {
      replies.send(() -> replies.frame(BASIC_CANCEL).shortString(tag).bit(true).end());
    }
  }

  /** The reply goes first: some clients fail the request that a basic.cancel interrupts. */
  void tellCancelledAfter(Runnable request) {
    List<String> tags = new ArrayList<>();
    untold = tags;
    try {
      request.run();
    } finally {
      untold = null;
    }
    tags.forEach(this::tellCancelled);
  }

  void deliver(String consumerTag, Delivery delivery) {
    Message message = delivery.message();
    envelope(replies.frame(BASIC_DELIVER).shortString(consumerTag), delivery)
        .end(message.properties(), message.body());
  }

  void get(Arguments in, UnaryOperator<Delivery> annotation) {
    in.uint16(); // reserved
    Fetched fetched = session.get(in.shortString(), in.bit());
    if (fetched == null) {
      replies.send(() -> replies.frame(BASIC_GET_EMPTY).shortString("").end());
      return;
    }
    Delivery delivery = annotation.apply(fetched.delivery());
    Message message = delivery.message();
    replies.send(
        message.weight(),
        () ->
            envelope(replies.frame(BASIC_GET_OK), delivery)
                .uint32(fetched.remaining())
                .end(message.properties(), message.body()));
    replies.precedeDeliveries();
  }

  private FrameWriter envelope(FrameWriter out, Delivery delivery) {
    delivered++;
    return out.int64(delivery.tag())
        .bit(delivery.redelivered())
        .shortString(delivery.message().exchange())
        .shortString(delivery.message().routingKey());
  }

  void recover(Arguments in, boolean answer) {
    if (!in.bit()) {
      throw NOT_IMPLEMENTED.because("requeue=false");
    }
    // Clients drop what they have prefetched at recover-ok, so redeliveries must come after it.
    if (answer) {
      replies.send(BASIC_RECOVER_OK);
      replies.precedeDeliveries();
    }
    session.recover();
  }

  int prefetchPerConsumer() {
    return prefetchPerConsumer;
  }

  int prefetchPerChannel() {
    return prefetchPerChannel;
  }

  long delivered() {
    return delivered;
  }
}
