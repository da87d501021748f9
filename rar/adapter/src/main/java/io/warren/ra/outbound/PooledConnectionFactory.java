package io.warren.ra.outbound;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** What applications look up: the face of a container's pool. */
public final class PooledConnectionFactory
    implements AmqpConnectionFactory, Referenceable, Serializable {
  private static final long serialVersionUID = 1L;

  private final WarrenManagedConnectionFactory configuration;
  private final ConnectionManager pool;
  private @Nullable Reference reference;

  PooledConnectionFactory(WarrenManagedConnectionFactory configuration, ConnectionManager pool) {
    this.configuration = configuration;
    this.pool = pool;
  }

  @Override
  public AmqpConnection connect() {
    try {
      ConnectionHandle handle = (ConnectionHandle) pool.allocateConnection(configuration, null);
      handle.borrowedFrom(this);
      return handle;
    } catch (ResourceException e) {
      throw new AmqpException("Cannot get a connection: " + e.getMessage(), e);
    }
  }

  @Override
  public @Nullable Reference getReference() {
    return reference;
  }

  @Override
  public void setReference(Reference reference) {
    this.reference = reference;
  }
}
