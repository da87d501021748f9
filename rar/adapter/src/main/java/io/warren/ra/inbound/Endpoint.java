package io.warren.ra.inbound;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpException;
import io.warren.api.AmqpListener;
import io.warren.api.AmqpMessage;
import io.warren.api.BodyConversionException;
import io.warren.api.RejectMessageException;
import io.warren.ra.inbound.Outcome.Kind;
import io.warren.ra.link.BrokerUnavailableException;
import io.warren.ra.link.Causes;
import io.warren.ra.link.Messages;
import io.warren.ra.platform.Tracing;
import io.warren.ra.xa.BranchResource;
import io.warren.ra.xa.BranchTable;
import io.warren.ra.xa.UnitOfWork;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thread's way into a bean, through the container and its transaction. */
final class Endpoint {
  /** What WildFly throws, in place of calling the bean, while it stops or is suspended. */
  private static final Set<String> NOT_CALLED =
      Set.of("EJBComponentUnavailableException", "ComponentIsStoppedException");

  private final MessageEndpoint proxy;
  private final Method method;
  private final @Nullable BranchResource resource;
  private boolean broken;

  Endpoint(MessageEndpointFactory factory, BranchTable branches, boolean batches)
      throws ResourceException, NoSuchMethodException {
    method =
        batches
            ? AmqpBatchListener.class.getMethod("onMessages", List.class)
            : AmqpListener.class.getMethod("onMessage", AmqpMessage.class);
    resource = factory.isDeliveryTransacted(method) ? branches.newResource() : null;
    proxy = factory.createEndpoint(resource);
  }

  /** Whether the container has failed in a way that may have left the endpoint unusable. */
  boolean isBroken() {
    return broken;
  }

  /**
   * Whether the container has begun to shut the bean down. Payara rolls back running deliveries
   * before it tells the adapter so, and from then on refuses to begin new ones.
   */
  boolean isClosing() {
    if (broken) {
      return false;
    }
    try {
      proxy.beforeDelivery(method);
    } catch (ResourceException | NoSuchMethodException | RuntimeException e) {
      broken = true;
      return true;
    }
    afterDelivery();
    return false;
  }

  void release() {
    proxy.release();
  }

  Outcome deliver(List<Pending> batch) {
    List<AmqpMessage> messages = new ArrayList<>(batch.size());
    try {
      batch.forEach(each -> messages.add(Messages.fromWire(each.received, each.failures)));
    } catch (RuntimeException e) {
      return new Outcome(Kind.REJECTED, e);
    }
    try {
      proxy.beforeDelivery(method);
    } catch (ResourceException | NoSuchMethodException | RuntimeException e) {
      broken = true;
      return new Outcome(Kind.UNAVAILABLE, e);
    }
    UnitOfWork work = resource == null ? null : resource.work();
    if (resource != null && work == null) {
      Throwable cause = afterDelivery();
      broken = true;
      return new Outcome(
          Kind.UNAVAILABLE, new AmqpException("The container began no transaction", cause));
    }
    Throwable thrown = null;
    try {
      if (work != null) {
        batch.forEach(each -> work.acknowledge(each.received));
      }
      invoke(Collections.unmodifiableList(messages));
    } catch (Throwable e) {
      thrown = e;
      if (work != null) {
        // The container would commit after an application exception.
        work.rollback();
      }
    }
    // An interrupt that the bean left behind must not break the commit or the next delivery.
    Thread.interrupted();
    return outcome(messages, work, thrown, afterDelivery());
  }

  /** Every message that reaches an application's listener passes through here. */
  private void invoke(List<AmqpMessage> messages) {
    if (method.getDeclaringClass() == AmqpBatchListener.class) {
      ((AmqpBatchListener) proxy).onMessages(messages);
    } else {
      Tracing.deliver(messages.get(0), (AmqpListener) proxy);
    }
  }

  private @Nullable Throwable afterDelivery() {
    try {
      proxy.afterDelivery();
      return null;
    } catch (ResourceException | RuntimeException | Error e) {
      broken = true;
      return e;
    }
  }

  private static Outcome outcome(
      List<AmqpMessage> messages,
      @Nullable UnitOfWork work,
      @Nullable Throwable thrown,
      @Nullable Throwable afterwards) {
    if (work == null) {
      Throwable cause = thrown != null ? thrown : afterwards;
      return cause == null ? Outcome.RETURNED : blame(messages, cause);
    } else if (work.state() == UnitOfWork.State.COMMITTED) {
      return Outcome.COMMITTED;
    } else if (!work.rollback()) {
      return new Outcome(Kind.IN_DOUBT, afterwards);
    }
    Throwable refusal = work.failure();
    return blame(messages, thrown != null ? thrown : refusal != null ? refusal : afterwards);
  }

  private static Outcome blame(List<AmqpMessage> messages, @Nullable Throwable failure) {
    if (failure != null && NOT_CALLED.contains(failure.getClass().getSimpleName())) {
      return new Outcome(Kind.UNAVAILABLE, failure);
    }
    for (Throwable cause : Causes.of(failure).toList()) {
      if (cause instanceof RejectMessageException
          || (cause instanceof BodyConversionException unreadable
              && messages.stream().anyMatch(unreadable::concerns))) {
        return new Outcome(Kind.REJECTED, cause);
      } else if (cause instanceof BrokerUnavailableException) {
        return new Outcome(Kind.UNAVAILABLE, failure);
      }
    }
    return new Outcome(Kind.FAILED, failure);
  }
}
