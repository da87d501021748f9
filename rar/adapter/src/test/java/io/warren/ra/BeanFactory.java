package io.warren.ra;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpListener;
import jakarta.ejb.EJBException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** A container's side of one message-driven bean. */
public final class BeanFactory implements MessageEndpointFactory {
  public final AtomicInteger openEndpoints = new AtomicInteger();
  public final AtomicInteger refusals = new AtomicInteger();
  public volatile boolean available = true;

  private final Object bean;
  private boolean transacted = true;

  private BeanFactory(Object bean) {
    this.bean = bean;
  }

  public static BeanFactory of(AmqpListener bean) {
    return new BeanFactory(bean);
  }

  public static BeanFactory ofBatches(AmqpBatchListener bean) {
    return new BeanFactory(bean);
  }

  public BeanFactory withoutTransactions() {
    transacted = false;
    return this;
  }

  @Override
  public MessageEndpoint createEndpoint(XAResource resource) throws UnavailableException {
    if (!available) {
      refusals.incrementAndGet();
      throw new UnavailableException("still starting");
    }
    openEndpoints.incrementAndGet();
    return (MessageEndpoint)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {MessageEndpoint.class, AmqpListener.class, AmqpBatchListener.class},
            (proxy, method, arguments) -> {
              switch (method.getName()) {
                case "beforeDelivery" -> before(resource);
                case "afterDelivery" -> after();
                case "release" -> openEndpoints.decrementAndGet();
                default -> call(method, arguments);
              }
              return null;
            });
  }

  private void before(XAResource resource) throws ResourceException {
    if (!available) {
      refusals.incrementAndGet();
      throw new EJBException("closed by the container");
    } else if (transacted) {
      Jta.begin();
      Jta.enlist(resource);
    }
  }

  /** It leaves the transaction unmarked, as a container does for an application exception. */
  private void call(Method method, Object[] arguments) throws IllegalAccessException {
    try {
      method.invoke(bean, arguments);
    } catch (InvocationTargetException e) {
      throw (EJBException) new EJBException().initCause(e.getCause());
    }
  }

  private void after() throws ResourceException {
    try {
      if (transacted) {
        Jta.current().complete();
      }
    } catch (XAException e) {
      throw new ResourceException(e);
    }
  }

  @Override
  public MessageEndpoint createEndpoint(XAResource resource, long timeout)
      throws UnavailableException {
    return createEndpoint(resource);
  }

  @Override
  public boolean isDeliveryTransacted(Method method) {
    return transacted;
  }

  @Override
  public String getActivationName() {
    return "bean";
  }

  @Override
  public Class<?> getEndpointClass() {
    return bean.getClass();
  }
}
