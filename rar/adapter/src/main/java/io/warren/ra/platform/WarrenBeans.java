package io.warren.ra.platform;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpException;
import io.warren.api.AmqpSender;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessBean;
import java.lang.reflect.Type;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Makes the default factory and its sender injectable, unless the application has its own. */
public class WarrenBeans implements Extension {
  private final Set<Type> applicationsOwn = ConcurrentHashMap.newKeySet();
  private final boolean addsReadiness;

  public WarrenBeans() {
    this(OptionalApi.HEALTH.isPresent());
  }

  /** A server that runs the {@link ReadinessCheck} itself needs none from each application. */
  public WarrenBeans(boolean addsReadiness) {
    this.addsReadiness = addsReadiness;
  }

  void notice(@Observes ProcessBean<?> event) {
    if (event.getBean().getQualifiers().contains(Default.Literal.INSTANCE)) {
      event.getBean().getTypes().stream()
          .filter(type -> type == AmqpConnectionFactory.class || type == AmqpSender.class)
          .forEach(applicationsOwn::add);
    }
  }

  void add(@Observes AfterBeanDiscovery beans) {
    // A normal scope, so that passivating beans can hold them.
    if (!applicationsOwn.contains(AmqpConnectionFactory.class)) {
      beans
          .addBean()
          .types(AmqpConnectionFactory.class, Object.class)
          .scope(ApplicationScoped.class)
          .createWith(context -> defaultFactory());
    }
    if (!applicationsOwn.contains(AmqpSender.class)) {
      beans
          .addBean()
          .types(AmqpSender.class, Object.class)
          .scope(ApplicationScoped.class)
          .produceWith(others -> others.select(AmqpConnectionFactory.class).get().sender());
    }
    if (addsReadiness) {
      ReadinessCheck.addTo(beans);
    }
  }

  @SuppressWarnings("BanJNDI") // The name is a constant.
  static AmqpConnectionFactory defaultFactory() {
    try {
      return InitialContext.doLookup(AmqpConnectionFactory.DEFAULT);
    } catch (NamingException e) {
      throw new AmqpException("Warren is not running: no " + AmqpConnectionFactory.DEFAULT, e);
    }
  }
}
