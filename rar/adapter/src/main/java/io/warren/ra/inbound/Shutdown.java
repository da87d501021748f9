package io.warren.ra.inbound;

import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.System.Logger.Level;
import java.lang.reflect.Field;
import java.util.function.BooleanSupplier;

/**
 * Tells whether WildFly has begun to stop a bean. It then waits for running deliveries without a
 * limit, and only afterwards deactivates the endpoint, so a blocked bean would hang the server's
 * management for good. No interface shows that state; its count of invocations turns negative.
 */
final class Shutdown {
  private static final System.Logger LOG = System.getLogger(Shutdown.class.getName());
  private static final String WILDFLY = "org.jboss.as.ejb3.inflow.JBossMessageEndpointFactory";

  private Shutdown() {}

  /** Always false on other servers, which deactivate first. */
  static BooleanSupplier of(MessageEndpointFactory factory) {
    if (factory.getClass().getName().equals(WILDFLY)) {
      try {
        Object component = read(read(factory, "service"), "this$0");
        Object gate = read(component, "shutDownInterceptorFactory");
        Field count = field(gate.getClass(), "invocationCount");
        return () -> isNegative(count, gate);
      } catch (ReflectiveOperationException | RuntimeException e) {
        LOG.log(Level.WARNING, "On this WildFly, undeploying waits for a blocked bean", e);
      }
    }
    return () -> false;
  }

  private static boolean isNegative(Field count, Object gate) {
    try {
      return count.getInt(gate) < 0;
    } catch (IllegalAccessException e) {
      throw new LinkageError(count + " was made accessible", e);
    }
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    return field(owner.getClass(), name).get(owner);
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    for (Class<?> each = type; each != null; each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    throw new NoSuchFieldException(type.getName() + "." + name);
  }
}
