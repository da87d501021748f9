package io.warren.extension.wildfly;

import io.warren.api.AmqpBatchListener;
import io.warren.api.AmqpListener;
import io.warren.ra.inbound.WarrenActivationSpec;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jboss.as.ee.component.Attachments;
import org.jboss.as.ee.component.ComponentDescription;
import org.jboss.as.ee.component.EEModuleDescription;
import org.jboss.as.ejb3.component.messagedriven.MessageDrivenComponentDescription;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;

/** Binds message-driven beans with one of Warren's listener interfaces to Warren, and no others. */
final class ListenerProcessor implements DeploymentUnitProcessor {
  private static final Set<String> LISTENERS =
      Set.of(AmqpListener.class.getName(), AmqpBatchListener.class.getName());

  @Override
  public void deploy(DeploymentPhaseContext context) throws DeploymentUnitProcessingException {
    EEModuleDescription module =
        context.getDeploymentUnit().getAttachment(Attachments.EE_MODULE_DESCRIPTION);
    if (module == null) {
      return;
    }
    for (ComponentDescription component : module.getComponentDescriptions()) {
      if (component instanceof MessageDrivenComponentDescription bean
          && LISTENERS.contains(bean.getMessageListenerInterfaceName())) {
        refuseUnknownProperties(bean);
        bean.setResourceAdapterName(AdapterServices.NAME);
      }
    }
  }

  /** WildFly would drop them with a warning, and the bean would run on a default. */
  private static void refuseUnknownProperties(MessageDrivenComponentDescription bean)
      throws DeploymentUnitProcessingException {
    List<String> known = activationProperties();
    for (String name : bean.getActivationProps().stringPropertyNames()) {
      if (!known.contains(name)) {
        throw new DeploymentUnitProcessingException(
            "%s has the unknown activation property '%s'. Warren's are: %s"
                .formatted(bean.getComponentName(), name, String.join(", ", known)));
      }
    }
  }

  private static List<String> activationProperties() throws DeploymentUnitProcessingException {
    try {
      return Arrays.stream(
              Introspector.getBeanInfo(WarrenActivationSpec.class).getPropertyDescriptors())
          .filter(property -> property.getWriteMethod() != null)
          .map(PropertyDescriptor::getName)
          .toList();
    } catch (IntrospectionException e) {
      throw new DeploymentUnitProcessingException(e);
    }
  }
}
