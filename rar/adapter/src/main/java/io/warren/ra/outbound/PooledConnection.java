package io.warren.ra.outbound;

import io.warren.api.AmqpException;
import io.warren.ra.link.Backend;
import io.warren.ra.link.Link;
import io.warren.ra.link.Login;
import io.warren.ra.xa.BranchResource;
import io.warren.ra.xa.BranchTable;
import io.warren.ra.xa.UnitOfWork;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionEvent;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.LocalTransactionException;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import jakarta.resource.spi.TransactionSupport.TransactionSupportLevel;
import jakarta.transaction.Status;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * What the container pools: a link, and the transaction that it is in. The link is opened on first
 * use, so recovery needs no login, and again if it is lost while the connection is lent.
 */
final class PooledConnection implements ManagedConnection, LocalTransaction {
  private final WarrenManagedConnectionFactory configuration;
  private final Host host;
  private final Backend backend;
  private final BranchResource resource;
  private final Login login;
  private final Duration sendTimeout;
  private final boolean joinsTransactions;
  private final Requests requests = new Requests();
  private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
  private final List<ConnectionHandle> handles = new CopyOnWriteArrayList<>();
  private volatile @Nullable Link link;
  private volatile @Nullable UnitOfWork local;
  private @Nullable PrintWriter logWriter;

  PooledConnection(
      WarrenManagedConnectionFactory configuration, Host host, Login login, Duration sendTimeout)
      throws ResourceException {
    BranchTable branches = host.branches();
    this.configuration = configuration;
    this.host = host;
    this.backend = branches.backend();
    this.resource = branches.newResource();
    this.login = login;
    this.sendTimeout = sendTimeout;
    this.joinsTransactions =
        configuration.getTransactionSupport() != TransactionSupportLevel.NoTransaction;
  }

  synchronized Link link() {
    Link current = link;
    if (current == null || !current.isOpen()) {
      closeLink();
      current = backend.connect(login);
      link = current;
    }
    return current;
  }

  private synchronized void closeLink() {
    if (link != null) {
      link.close();
    }
  }

  Backend backend() {
    return backend;
  }

  Duration sendTimeout() {
    return sendTimeout;
  }

  Requests requests() {
    return requests;
  }

  /** The transaction that the container or the application has put this connection in, if any. */
  @Nullable UnitOfWork work() {
    UnitOfWork global = resource.work();
    return global != null ? global : local;
  }

  /** The status of the caller's JTA transaction, unless this pool takes no part in any. */
  int transactionStatus() {
    return joinsTransactions ? host.transactionStatus() : Status.STATUS_NO_TRANSACTION;
  }

  boolean isFrom(WarrenManagedConnectionFactory other) {
    return configuration.equals(other);
  }

  boolean isStale() {
    Link current = link;
    return current != null && !current.isOpen();
  }

  void closed(ConnectionHandle handle) {
    handles.remove(handle);
    ConnectionEvent event = new ConnectionEvent(this, ConnectionEvent.CONNECTION_CLOSED);
    event.setConnectionHandle(handle);
    listeners.forEach(listener -> listener.connectionClosed(event));
  }

  @Override
  public Object getConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
    ConnectionHandle handle = new ConnectionHandle(this);
    handles.add(handle);
    return handle;
  }

  @Override
  public void associateConnection(Object connection) throws ResourceException {
    if (!(connection instanceof ConnectionHandle handle)) {
      throw new ResourceException("Not a connection to Warren: " + connection);
    }
    PooledConnection previous = handle.moveTo(this);
    if (previous != null) {
      previous.handles.remove(handle);
    }
    handles.add(handle);
  }

  @Override
  public void cleanup() {
    handles.forEach(ConnectionHandle::invalidate);
    handles.clear();
    rollback();
  }

  @Override
  public void destroy() {
    cleanup();
    closeLink();
  }

  @Override
  public XAResource getXAResource() {
    return resource;
  }

  @Override
  public LocalTransaction getLocalTransaction() {
    return this;
  }

  @Override
  public void begin() throws LocalTransactionException {
    if (work() != null) {
      throw new LocalTransactionException("The connection is in a transaction already");
    }
    local = new UnitOfWork(backend);
  }

  @Override
  public void commit() throws LocalTransactionException {
    UnitOfWork ending = local;
    local = null;
    if (ending == null) {
      throw new LocalTransactionException("The connection is not in a local transaction");
    }
    try {
      ending.commit();
    } catch (AmqpException e) {
      throw new LocalTransactionException(e.getMessage(), e);
    }
  }

  @Override
  public void rollback() {
    UnitOfWork ending = local;
    local = null;
    if (ending != null) {
      ending.rollback();
    }
  }

  /** Runs the application's own local transaction. */
  void transact(Runnable body) {
    UnitOfWork work = new UnitOfWork(backend);
    local = work;
    try {
      body.run();
      work.commit();
    } finally {
      if (local == work) {
        rollback();
      }
    }
  }

  @Override
  public void addConnectionEventListener(ConnectionEventListener listener) {
    listeners.add(listener);
  }

  @Override
  public void removeConnectionEventListener(ConnectionEventListener listener) {
    listeners.remove(listener);
  }

  @Override
  public ManagedConnectionMetaData getMetaData() {
    return new ManagedConnectionMetaData() {
      @Override
      public String getEISProductName() {
        return "Warren";
      }

      @Override
      public String getEISProductVersion() {
        return String.valueOf(getClass().getPackage().getImplementationVersion());
      }

      @Override
      public int getMaxConnections() {
        return 0;
      }

      @Override
      public String getUserName() {
        return login.user();
      }
    };
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter logWriter) {
    this.logWriter = logWriter;
  }
}
