package io.warren.ra.remote;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import io.warren.api.AmqpException;
import io.warren.broker.error.ReplyCode;
import io.warren.broker.security.Tls;
import io.warren.broker.settings.BrokerAddress;
import io.warren.broker.settings.Settings;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Login;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.Socket;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Opens connections to the first address that works, and backs off while none does. */
final class Dialer {
  private static final System.Logger LOG = System.getLogger(Dialer.class.getName());
  private static final int STEP_TIMEOUT_MILLIS = 10_000;
  private static final int CONNECT_TIMEOUT_MILLIS = 3_000;
  private static final int HEARTBEAT_SECONDS = 15;
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  /** The least that a round may take, however little time its caller has. */
  private static final Duration ONE_ROUND = Duration.ofSeconds(5);

  private record Outage(String reason, long pauseMillis, Deadline until) {}

  private final List<BrokerAddress> addresses;
  private final @Nullable SSLContext tls;
  private final Background background;
  private final Set<Wire> open = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile int preferred;
  private volatile @Nullable Outage outage;

  Dialer(Settings settings, Background background) {
    this.addresses = settings.get(Settings.REMOTE_ADDRESSES).orElseThrow();
    this.tls = addresses.stream().anyMatch(BrokerAddress::tls) ? Tls.forClient(settings) : null;
    this.background = background;
  }

  List<BrokerAddress> addresses() {
    return addresses;
  }

  boolean isClosed() {
    return closed.getCount() == 0;
  }

  /**
   * Tries each address once, or none while it is backing off.
   *
   * @param setUp makes a connection ready for use, or throws to have the next address tried
   */
  <T> T dial(Login login, String purpose, Deadline deadline, Function<Wire, T> setUp) {
    Outage before = outage;
    if (isClosed()) {
      throw new BrokerUnavailableException("The resource adapter has stopped", null);
    } else if (before != null && !before.until.hasPassed()) {
      throw new BrokerUnavailableException(before.reason, null);
    }
    var reasons = new StringJoiner("; ", "Cannot connect to the broker. ", "");
    AmqpException refusal = null;
    int first = preferred;
    Deadline round = deadline.atLeast(ONE_ROUND);
    for (int i = 0; i < addresses.size() && !round.hasPassed(); i++) {
      int index = (first + i) % addresses.size();
      Wire wire = null;
      try {
        wire = connect(addresses.get(index), login, purpose, round);
        T ready = setUp.apply(wire);
        succeeded(index);
        return ready;
      } catch (AmqpException e) {
        reasons.add(addresses.get(index) + ": " + e.getMessage());
        refusal = e instanceof BrokerUnavailableException ? refusal : e;
        // A caller with little time must not spend all of it on the same silent address.
        preferred = (index + 1) % addresses.size();
        if (wire != null) {
          background.run(wire::close);
        }
      }
    }
    if (refusal != null) {
      throw new AmqpException(reasons.toString(), refusal.getCause());
    }
    throw failed(before, reasons.toString());
  }

  private synchronized void succeeded(int index) {
    preferred = index;
    if (outage != null) {
      outage = null;
      LOG.log(Level.INFO, "Connected to the broker at {0}", addresses.get(index));
    }
  }

  private synchronized BrokerUnavailableException failed(@Nullable Outage before, String reason) {
    long pause =
        before == null
            ? FIRST_PAUSE_MILLIS
            : Math.min(2 * before.pauseMillis, LONGEST_PAUSE_MILLIS);
    long jittered = ThreadLocalRandom.current().nextLong(pause / 2, pause);
    if (outage == null) {
      LOG.log(Level.WARNING, reason);
    }
    outage = new Outage(reason, pause, Deadline.after(Duration.ofMillis(jittered)));
    return new BrokerUnavailableException(reason, null);
  }

  /** Waits until another round is due, though not beyond the deadline. */
  void pause(Deadline deadline) {
    Outage current = outage;
    Duration pause = current == null ? Duration.ofMillis(FIRST_PAUSE_MILLIS) : current.until.left();
    rest(deadline.atMost(pause).left());
  }

  /** Waits that long, unless it is stopped. */
  void rest(Duration pause) {
    Deadline.after(pause).await(nanos -> closed.await(nanos, TimeUnit.NANOSECONDS));
  }

  private Wire connect(BrokerAddress address, Login login, String purpose, Deadline deadline) {
    ConnectionFactory factory = factory(address, login);
    int left = (int) Math.max(1000, Math.min(deadline.left().toMillis(), STEP_TIMEOUT_MILLIS));
    factory.setConnectionTimeout(Math.min(left, CONNECT_TIMEOUT_MILLIS));
    factory.setHandshakeTimeout(left);
    var socket = new AtomicReference<@Nullable Socket>();
    factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(socket::set));
    Runnable giveUp = () -> Optional.ofNullable(socket.get()).ifPresent(Wire::reset);
    var alarm = background.after(Duration.ofMillis(left), giveUp);
    try {
      Connection connection = factory.newConnection(new SameThread(), "Warren adapter, " + purpose);
      Wire wire = new Wire(address, connection, requireNonNull(socket.get()), background);
      open.add(wire);
      connection.addShutdownListener(signal -> open.remove(wire));
      return wire;
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      giveUp.run();
      throw whyNot(e);
    } finally {
      alarm.cancel(false);
    }
  }

  private ConnectionFactory factory(BrokerAddress address, Login login) {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(address.host());
    factory.setPort(address.port());
    boolean ownUser = !login.user().isEmpty();
    factory.setUsername(ownUser ? login.user() : address.user());
    factory.setPassword(ownUser ? login.password() : address.password());
    factory.setVirtualHost(
        login.virtualHost().equals("/") ? address.virtualHost() : login.virtualHost());
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
    factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE); // The broker's limit is the limit.
    factory.setThreadFactory(background);
    factory.setExceptionHandler(new Quiet());
    if (address.tls()) {
      factory.useSslProtocol(requireNonNull(tls));
      factory.enableHostnameVerification();
    }
    return factory;
  }

  private static AmqpException whyNot(Exception failure) {
    String reason = Wire.describe(failure);
    if (failure instanceof AuthenticationFailureException) {
      return Wire.refusal(ReplyCode.ACCESS_REFUSED, reason.replaceFirst("^ACCESS_REFUSED - ", ""));
    } else if (Causes.find(failure, CertificateException.class).isPresent()) {
      return new AmqpException("its certificate is not accepted: " + reason, failure);
    }
    AmqpException refusal = Wire.refusalIn(failure);
    boolean full = reason.contains("max-connections") || reason.contains("connection limit");
    return refusal == null || full ? new BrokerUnavailableException(reason, failure) : refusal;
  }

  /** Opens no more. */
  void stop() {
    closed.countDown();
  }

  void cutAll() {
    open.forEach(wire -> wire.cut("the resource adapter has stopped"));
  }

  /** A lost connection is reported by whoever it affects, who can say what follows from it. */
  private static final class Quiet extends ForgivingExceptionHandler {
    @Override
    protected void log(String message, Throwable cause) {
      LOG.log(Level.DEBUG, message, cause);
    }
  }
}
