package io.warren.ra.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Return;
import io.warren.api.AmqpException;
import io.warren.api.UnroutableMessageException;
import io.warren.broker.error.ReplyCode;
import io.warren.ra.link.BrokerUnavailableException;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The client's side of Warren's XA extension on one channel. Answers come in order. */
final class Extension {
  static final String CAPABILITY = "warren_xa";

  private static final String EXCHANGE = "amq.warren";

  /** What the broker said to a request. */
  record Answer(Return frame) {
    /** Throws if the request was refused, in which case nothing has happened. */
    Answer accepted() {
      int code = frame.getReplyCode();
      if (code == ReplyCode.REPLY_SUCCESS.number()) {
        return this;
      } else if (code == ReplyCode.NO_ROUTE.number()) {
        throw new UnroutableMessageException(text("exchange"), text("routing-key"));
      }
      AmqpException refusal = Wire.refusal(code, frame.getReplyText());
      throw refusal != null ? refusal : new BrokerUnavailableException(frame.getReplyText(), null);
    }

    String text(String header) {
      return String.valueOf(frame.getProperties().getHeaders().get(header));
    }

    List<String> lines() {
      return new String(frame.getBody(), US_ASCII).lines().toList();
    }
  }

  private final Channel channel;
  private final Deque<CompletableFuture<Return>> waiting = new ConcurrentLinkedDeque<>();

  Extension(Channel channel) {
    this.channel = channel;
    channel.addReturnListener((Return answer) -> waiting.remove().complete(answer));
    channel.addShutdownListener(end -> waiting.forEach(each -> each.completeExceptionally(end)));
  }

  Answer ask(String operation, Map<String, Object> arguments) throws IOException {
    return ask(operation, arguments, "");
  }

  /** Waits for the answer, or for the channel to close. */
  Answer ask(String operation, Map<String, Object> arguments, String body) throws IOException {
    var answer = new CompletableFuture<Return>();
    synchronized (this) {
      waiting.add(answer);
      try {
        publish(operation, arguments, body, true);
      } catch (IllegalArgumentException e) {
        waiting.removeLast();
        throw e;
      }
    }
    try {
      return new Answer(answer.join());
    } catch (CompletionException e) {
      throw new IOException(e.getCause());
    }
  }

  /** Asks for no answer. */
  void tell(String operation, Map<String, Object> arguments) throws IOException {
    publish(operation, arguments, "", false);
  }

  private void publish(String operation, Map<String, Object> arguments, String body, boolean answer)
      throws IOException {
    BasicProperties properties = new BasicProperties.Builder().headers(arguments).build();
    channel.basicPublish(EXCHANGE, operation, answer, properties, body.getBytes(US_ASCII));
  }
}
