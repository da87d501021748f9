package io.warren.ra.remote;

import io.warren.broker.session.Topology;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Demand;
import io.warren.ra.link.Link;
import io.warren.ra.link.Login;
import io.warren.ra.link.Received;
import io.warren.ra.link.Receiver;
import io.warren.ra.link.Send;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A login, which gets a connection of its own only when it declares or receives. */
final class RemoteLink implements Link {
  private final RemoteBackend backend;
  private final Login login;
  private final Object opening = new Object();
  private volatile @Nullable Intake intake;
  private volatile boolean closed;

  RemoteLink(RemoteBackend backend, Login login) {
    this.backend = backend;
    this.login = login;
  }

  /** The sends in their order, by the login that they have to be made under. */
  static Map<Login, List<Send>> byLogin(List<Send> sends) {
    return sends.stream()
        .collect(
            Collectors.groupingBy(RemoteLink::loginOf, LinkedHashMap::new, Collectors.toList()));
  }

  static Login loginOf(Send send) {
    return ((RemoteLink) send.link()).login;
  }

  @Override
  public boolean isOpen() {
    Intake current = intake;
    return !closed && !backend.isClosed() && (current == null || current.isOpen());
  }

  private Intake intake() {
    synchronized (opening) {
      Intake current = intake;
      if (current == null && !closed) {
        current = backend.openIntake(login);
        intake = current;
        if (closed) {
          backend.closeIntake(current);
        }
      }
      if (current == null || closed) {
        throw new BrokerUnavailableException("The link to the broker is closed", null);
      }
      current.checkOpen();
      return current;
    }
  }

  @Override
  public <T extends @Nullable Object> T topology(Function<Topology, T> operation) {
    try {
      return operation.apply(intake().topology());
    } finally {
      backend.topologyChanged();
    }
  }

  @Override
  public void check(Send send) {
    backend.check(login, send);
  }

  @Override
  public @Nullable Received get(String queue) {
    return intake().get(queue);
  }

  @Override
  public String consume(Demand demand, Receiver receiver) {
    return intake().consume(demand, receiver);
  }

  @Override
  public void cancel(String consumerTag) {
    intake().cancel(consumerTag);
  }

  @Override
  public void sync() {
    intake().sync();
  }

  @Override
  public void close() {
    boolean wasClosed = closed;
    closed = true;
    Intake current = intake;
    if (current != null && !wasClosed) {
      backend.closeIntake(current);
    }
  }
}
