package io.warren.ra.remote;

import static java.util.Objects.requireNonNull;

import io.warren.api.AmqpException;
import io.warren.api.AmqpTimeoutException;
import io.warren.api.UnroutableMessageException;
import io.warren.broker.message.Message;
import io.warren.broker.session.BranchId;
import io.warren.broker.settings.Settings;
import io.warren.ra.link.Backend;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Changes;
import io.warren.ra.link.Link;
import io.warren.ra.link.Login;
import io.warren.ra.link.Routes;
import io.warren.ra.link.Send;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The broker at {@code remote-addresses}. Which kind it is shows at the first connection. */
public final class RemoteBackend implements Backend, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(RemoteBackend.class.getName());

  /** A send that has waited long for a connection still gets this for its answer. */
  static final Duration LEAST_WAIT = Duration.ofSeconds(2);

  private final Background background = new Background();
  private final Dialer dialer;
  private final ServerIdentity identity;
  private final Outlets outlets;
  private final Couriers couriers;
  private final PreparedBranches branches;
  private final boolean recoveryIsRepeated;
  private final WarrenDialect warren;
  private final RabbitDialect rabbit;
  private final boolean requireXa;
  private final long maxTransactionBytes;
  private final AtomicReference<@Nullable Dialect> found = new AtomicReference<>();
  private final Map<Login, Routes> routes = new ConcurrentHashMap<>();
  private final AtomicLong topologyChanges = new AtomicLong();

  /**
   * Connects to nothing yet, so the broker may be down.
   *
   * @param recoveryIsRepeated whether the transaction manager scans again after a scan has failed.
   *     If it does not, {@link #recover} waits for the broker for as long as that takes.
   */
  public RemoteBackend(Settings settings, boolean recoveryIsRepeated) {
    dialer = new Dialer(settings, background);
    identity = ServerIdentity.open(settings);
    outlets = new Outlets(this::openOutlet, background);
    branches = new PreparedBranches(identity, dialer, outlets, background);
    warren = new WarrenDialect(identity, dialer, outlets, branches);
    this.recoveryIsRepeated = recoveryIsRepeated;
    couriers = new Couriers(this::openForCouriers, background);
    rabbit = new RabbitDialect(outlets, couriers, background);
    requireXa = settings.get(Settings.REQUIRE_XA);
    maxTransactionBytes = Backend.maxTransactionBytes(settings);
    LOG.log(
        Level.INFO,
        "Warren starts no broker, and uses the one at {0} as server {1}",
        dialer.addresses(),
        identity.name());
  }

  private Dialect dialectOf(Wire wire) {
    Dialect dialect = wire.offers(Extension.CAPABILITY) ? warren : rabbit;
    if (dialect == rabbit && requireXa) {
      throw new AmqpException(
          "require-xa is set, but this broker cannot prepare transactions. XA needs a Warren");
    }
    found.compareAndSet(null, dialect);
    if (found.get() != dialect) {
      throw new BrokerUnavailableException(
          "it is not the kind of broker that this server has been using. Restart to change", null);
    }
    return dialect;
  }

  Intake openIntake(Login login) {
    Deadline deadline = Deadline.usual();
    return dialer.dial(
        login,
        "receiving",
        deadline,
        wire -> wire.call(deadline, () -> dialectOf(wire).intake(wire, login)));
  }

  void closeIntake(Intake intake) {
    background.run(intake::close);
  }

  private Outlet openOutlet(Login login, Deadline deadline) {
    return dialToSend(
        login,
        deadline,
        wire -> wire.call(deadline.atLeast(LEAST_WAIT), () -> dialectOf(wire).outlet(wire)));
  }

  private Wire openForCouriers(Login login, Deadline deadline) {
    return dialToSend(
        login,
        deadline,
        wire -> {
          dialectOf(wire); // Refuses a broker of the other kind.
          return wire;
        });
  }

  private <T> T dialToSend(Login login, Deadline deadline, Function<Wire, T> setUp) {
    while (true) {
      try {
        return dialer.dial(login, "sending", deadline, setUp);
      } catch (BrokerUnavailableException e) {
        dialer.pause(deadline);
        if (deadline.hasPassed() || isClosed()) {
          var timeout = new AmqpTimeoutException("Nothing was sent in time. " + e.getMessage());
          timeout.initCause(e);
          throw timeout;
        }
      }
    }
  }

  boolean isClosed() {
    return dialer.isClosed();
  }

  void topologyChanged() {
    topologyChanges.incrementAndGet();
  }

  /** Others change the topology unseen, so a route is believed for a second. Commit has the say. */
  void check(Login login, Send send) {
    Routes known = routes.computeIfAbsent(login, key -> new Routes());
    long version = topologyChanges.get() + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
    if (known.knows(send, version)) {
      return;
    }
    Message message = send.message();
    Deadline deadline = Deadline.after(send.timeout());
    boolean routable =
        outlets.use(
            login,
            deadline,
            it -> it.wire.call(deadline.atLeast(LEAST_WAIT), () -> it.mayRoute(message)));
    if (!routable && send.mandatory()) {
      throw new UnroutableMessageException(message.exchange(), message.routingKey());
    }
    known.learn(send, version);
  }

  @Override
  public Link connect(Login login) {
    return new RemoteLink(this, login);
  }

  @Override
  public long maxTransactionBytes() {
    return maxTransactionBytes;
  }

  @Override
  public void commit(Changes changes) {
    Deadline deadline = Deadline.after(timeoutOf(changes));
    dialect(changes, deadline).commit(changes, deadline);
  }

  @Override
  public void prepare(Changes changes, BranchId id) {
    Deadline deadline = Deadline.after(timeoutOf(changes));
    dialect(changes, deadline).prepare(changes, id, deadline);
  }

  static Duration timeoutOf(Changes changes) {
    return changes.sends().isEmpty() ? Deadline.PATIENCE : changes.sends().get(0).timeout();
  }

  private Dialect dialect(Changes changes, Deadline deadline) {
    Delivery.in(changes).forEach(delivery -> delivery.intake.checkOpen());
    if (found.get() == null) { // Then nothing has been delivered, and there is a send.
      outlets.use(RemoteLink.loginOf(changes.sends().get(0)), deadline, outlet -> outlet);
    }
    return requireNonNull(found.get());
  }

  /** Only a Warren can have branches from before the first connection. */
  private Dialect keeperOfBranches() {
    return found.get() == rabbit ? rabbit : warren;
  }

  @Override
  public Resolution finish(BranchId id, boolean commit) {
    return keeperOfBranches().finish(id, commit);
  }

  @Override
  public boolean forget(BranchId id) {
    return keeperOfBranches().forget(id);
  }

  @Override
  public List<BranchId> recover() {
    return branches.recover(!recoveryIsRepeated, () -> found.get() != rabbit);
  }

  /** Closes every connection and ends every thread. */
  @Override
  public void close() {
    branches.close();
    dialer.stop();
    outlets.close();
    couriers.close();
    background.close(dialer::cutAll);
    try {
      identity.close();
    } catch (IOException e) {
      LOG.log(Level.WARNING, "Cannot unlock " + identity.path(), e);
    }
  }
}
