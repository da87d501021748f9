package io.warren.ra.remote;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.ShutdownSignalException;
import io.warren.api.AmqpException;
import io.warren.broker.error.ReplyCode;
import io.warren.broker.settings.BrokerAddress;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import io.warren.ra.link.OutcomeUnknownException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One AMQP connection, with a deadline on every call and its failures in the adapter's terms. */
final class Wire {
  private static final System.Logger LOG = System.getLogger(Wire.class.getName());
  private static final Duration FAREWELL = Duration.ofSeconds(3);

  /** A use of the client library. */
  interface Call<T extends @Nullable Object> {
    T make() throws IOException;
  }

  /** The same, without a result. */
  interface Action {
    void make() throws IOException;
  }

  final BrokerAddress address;
  private final Connection connection;
  private final Socket socket;
  private final Background background;
  private volatile @Nullable String blockedBecause;
  private volatile @Nullable String cutBecause;

  Wire(BrokerAddress address, Connection connection, Socket socket, Background background) {
    this.address = address;
    this.connection = connection;
    this.socket = socket;
    this.background = background;
    connection.addBlockedListener(reason -> blockedBecause = reason, () -> blockedBecause = null);
  }

  boolean offers(String capability) {
    return connection.getServerProperties().get("capabilities") instanceof Map<?, ?> capabilities
        && Boolean.TRUE.equals(capabilities.get(capability));
  }

  boolean isOpen() {
    return cutBecause == null && connection.isOpen();
  }

  int maxChannels() {
    return connection.getChannelMax() == 0 ? Integer.MAX_VALUE : connection.getChannelMax();
  }

  Channel openChannel() throws IOException {
    return connection.openChannel().orElseThrow(() -> new IOException("no channel is free"));
  }

  /** Makes a call that does no harm if it took effect although the connection was lost. */
  <T extends @Nullable Object> T call(Deadline deadline, Call<T> call) {
    // Closing the socket is the only way to end a write that the broker has stopped reading.
    Future<?> alarm = background.after(deadline.left(), this::timeOut);
    try {
      return call.make();
    } catch (IOException | ShutdownSignalException e) {
      throw failure(e);
    } catch (IllegalArgumentException e) {
      throw new AmqpException("The broker cannot be sent this: " + e.getMessage(), e);
    } finally {
      alarm.cancel(false);
    }
  }

  void run(Deadline deadline, Action action) {
    call(
        deadline,
        () -> {
          action.make();
          return true;
        });
  }

  /** Makes a call whose outcome is unknown if the connection is lost meanwhile. */
  <T extends @Nullable Object> T change(Deadline deadline, Call<T> call) {
    try {
      return call(deadline, call);
    } catch (BrokerUnavailableException e) {
      throw outcomeUnknown(e);
    }
  }

  static OutcomeUnknownException outcomeUnknown(AmqpException failure) {
    return new OutcomeUnknownException(
        failure.getMessage() + "; the outcome is unknown", failure.getCause());
  }

  private void timeOut() {
    cut(whySilent());
  }

  private String whySilent() {
    String blocked = blockedBecause;
    return blocked == null ? "it did not answer in time" : "it blocks publishers: " + blocked;
  }

  /** For a caller that has stopped waiting, and leaves the connection to others. */
  BrokerUnavailableException unanswered() {
    return new BrokerUnavailableException(
        "Gave up on the broker at " + address + ": " + whySilent(), null);
  }

  AmqpException failure(Exception cause) {
    AmqpException refusal = refusalIn(cause);
    if (refusal != null) {
      return refusal;
    }
    cut(describe(cause));
    return new BrokerUnavailableException(
        "Lost the broker at " + address + ": " + cutBecause, cause);
  }

  /** What the broker refused by closing a channel or connection; null if it merely went away. */
  static @Nullable AmqpException refusalIn(Exception failure) {
    Method reason =
        Causes.find(failure, ShutdownSignalException.class)
            .map(ShutdownSignalException::getReason)
            .orElse(null);
    if (reason instanceof AMQP.Channel.Close close) {
      return refusal(close.getReplyCode(), close.getReplyText());
    } else if (reason instanceof AMQP.Connection.Close close) {
      return refusal(close.getReplyCode(), close.getReplyText());
    }
    return null;
  }

  /** Null for the codes that blame no request. */
  static @Nullable AmqpException refusal(int number, String text) {
    ReplyCode code =
        Arrays.stream(ReplyCode.values())
            .filter(each -> each.number() == number)
            .findFirst()
            .orElse(ReplyCode.INTERNAL_ERROR);
    return switch (code) {
      case REPLY_SUCCESS, CONNECTION_FORCED, RESOURCE_ERROR, INTERNAL_ERROR -> null;
      default -> refusal(code, text.replaceFirst("^[A-Z_]+ - ", ""));
    };
  }

  static AmqpException refusal(ReplyCode code, String reason) {
    return new AmqpException(code + " - " + reason, code.because(reason));
  }

  static String describe(Throwable failure) {
    Throwable root = Causes.of(failure).reduce(failure, (outer, inner) -> inner);
    return root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
  }

  /** Drops the connection at once, and with it whatever has not left this machine. */
  void cut(String reason) {
    if (cutBecause == null) {
      cutBecause = reason;
    }
    reset(socket);
  }

  static void reset(Socket socket) {
    try (socket) {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      LOG.log(Level.TRACE, "The socket was closed already", e);
    }
  }

  /** Says goodbye, so that what was written arrives. It blocks for a few seconds at most. */
  void close() {
    Future<?> alarm = background.after(FAREWELL, this::timeOut);
    try {
      if (connection.isOpen()) {
        connection.abort((int) FAREWELL.toMillis());
      }
    } catch (ShutdownSignalException e) {
      LOG.log(Level.TRACE, "The connection was closed already", e);
    } finally {
      alarm.cancel(false);
      cut("it was closed");
    }
  }
}
