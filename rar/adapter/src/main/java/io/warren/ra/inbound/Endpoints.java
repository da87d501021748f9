package io.warren.ra.inbound;

import io.warren.ra.xa.BranchTable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;

/** A bean's endpoints, kept between workers because a container makes them slowly. */
final class Endpoints {
  private static final System.Logger LOG = System.getLogger(Endpoints.class.getName());

  private final MessageEndpointFactory factory;
  private final BranchTable branches;
  private final boolean batches;
  private final Deque<Endpoint> spare = new ArrayDeque<>();
  private boolean closed;

  Endpoints(MessageEndpointFactory factory, BranchTable branches, boolean batches) {
    this.factory = factory;
    this.branches = branches;
    this.batches = batches;
  }

  /** Payara blocks this until the application has started. */
  Endpoint borrow() throws ResourceException, NoSuchMethodException {
    synchronized (this) {
      if (!spare.isEmpty()) {
        return spare.pop();
      }
    }
    return new Endpoint(factory, branches, batches);
  }

  synchronized void giveBack(Endpoint endpoint) {
    if (closed || endpoint.isBroken()) {
      release(endpoint);
    } else {
      spare.push(endpoint);
    }
  }

  synchronized void close() {
    closed = true;
    spare.forEach(Endpoints::release);
    spare.clear();
  }

  private static void release(Endpoint endpoint) {
    try {
      endpoint.release();
    } catch (RuntimeException e) {
      LOG.log(Level.DEBUG, "The container has dropped the endpoint already", e);
    }
  }
}
