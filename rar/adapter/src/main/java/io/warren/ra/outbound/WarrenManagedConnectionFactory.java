package io.warren.ra.outbound;

import io.warren.broker.settings.Values;
import io.warren.ra.link.Login;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import jakarta.resource.spi.ResourceAdapter;
import jakarta.resource.spi.ResourceAdapterAssociation;
import jakarta.resource.spi.TransactionSupport;
import jakarta.resource.spi.ValidatingManagedConnectionFactory;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import javax.security.auth.Subject;
import org.jspecify.annotations.Nullable;

/** The configuration of one pool of connections. */
@SuppressWarnings("rawtypes") // Jakarta Connectors predates generics.
public final class WarrenManagedConnectionFactory
    implements ManagedConnectionFactory,
        ResourceAdapterAssociation,
        TransactionSupport,
        ValidatingManagedConnectionFactory {
  private static final long serialVersionUID = 1L;

  private transient @Nullable ResourceAdapter adapter;
  private transient @Nullable PrintWriter logWriter;
  private @Nullable String virtualHost;
  private @Nullable String user;
  private @Nullable String password;
  private String sendTimeout = "30s";
  private String transactions = "xa";

  @Override
  public Object createConnectionFactory(ConnectionManager pool) throws ResourceException {
    parsedSendTimeout();
    if (!transactions.matches("(?i)xa|local|none")) {
      throw new InvalidPropertyException(
          "Bad value '" + transactions + "' for transactions: expected xa, local or none");
    }
    return new PooledConnectionFactory(this, pool);
  }

  @Override
  public Object createConnectionFactory() throws ResourceException {
    throw new NotSupportedException("Warren's connections need an application server's pool");
  }

  /**
   * Overrides the pool's own level. {@code @ConnectionFactoryDefinition} defaults to no
   * transactions, which would let the sends of a transaction that rolls back escape.
   */
  @Override
  public TransactionSupportLevel getTransactionSupport() {
    return switch (transactions.toLowerCase(Locale.ROOT)) {
      case "none" -> TransactionSupportLevel.NoTransaction;
      case "local" -> TransactionSupportLevel.LocalTransaction;
      default -> TransactionSupportLevel.XATransaction;
    };
  }

  /** The subject is ignored: WildFly's recovery demands credentials, which mean nothing here. */
  @Override
  public ManagedConnection createManagedConnection(
      @Nullable Subject subject, @Nullable ConnectionRequestInfo request) throws ResourceException {
    if (!(adapter instanceof Host host)) {
      throw new ResourceException("This connection factory belongs to no Warren adapter");
    }
    return new PooledConnection(
        this, host, Login.of(virtualHost, user, password), parsedSendTimeout());
  }

  private Duration parsedSendTimeout() throws InvalidPropertyException {
    try {
      Duration timeout = Values.duration(sendTimeout.strip());
      if (timeout.toMillis() == 0) {
        throw new IllegalArgumentException("expected at least 1ms");
      }
      return timeout;
    } catch (IllegalArgumentException e) {
      throw new InvalidPropertyException(
          "Bad value '" + sendTimeout + "' for sendTimeout: " + e.getMessage(), e);
    }
  }

  @Override
  public @Nullable ManagedConnection matchManagedConnections(
      Set candidates, @Nullable Subject subject, @Nullable ConnectionRequestInfo request) {
    for (Object candidate : candidates) {
      if (candidate instanceof PooledConnection connection
          && connection.isFrom(this)
          && !connection.isStale()) {
        return connection;
      }
    }
    return null;
  }

  @Override
  public Set getInvalidConnections(Set candidates) {
    Set<Object> stale = new HashSet<>();
    for (Object candidate : candidates) {
      if (candidate instanceof PooledConnection connection && connection.isStale()) {
        stale.add(connection);
      }
    }
    return stale;
  }

  public @Nullable String getVirtualHost() {
    return virtualHost;
  }

  public void setVirtualHost(@Nullable String virtualHost) {
    this.virtualHost = virtualHost;
  }

  public @Nullable String getUser() {
    return user;
  }

  public void setUser(@Nullable String user) {
    this.user = user;
  }

  public @Nullable String getPassword() {
    return password;
  }

  public void setPassword(@Nullable String password) {
    this.password = password;
  }

  public String getSendTimeout() {
    return sendTimeout;
  }

  public void setSendTimeout(@Nullable String sendTimeout) {
    if (sendTimeout != null && !sendTimeout.isBlank()) {
      this.sendTimeout = sendTimeout;
    }
  }

  public String getTransactions() {
    return transactions;
  }

  public void setTransactions(@Nullable String transactions) {
    if (transactions != null && !transactions.isBlank()) {
      this.transactions = transactions.strip();
    }
  }

  @Override
  public @Nullable ResourceAdapter getResourceAdapter() {
    return adapter;
  }

  @Override
  public void setResourceAdapter(ResourceAdapter adapter) {
    this.adapter = adapter;
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return logWriter;
  }

  @Override
  public void setLogWriter(@Nullable PrintWriter logWriter) {
    this.logWriter = logWriter;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WarrenManagedConnectionFactory that
        && Objects.equals(adapter, that.adapter)
        && Objects.equals(virtualHost, that.virtualHost)
        && Objects.equals(user, that.user)
        && Objects.equals(password, that.password)
        && transactions.equals(that.transactions)
        && sendTimeout.equals(that.sendTimeout);
  }

  @Override
  public int hashCode() {
    return Objects.hash(virtualHost, user, sendTimeout);
  }
}
