package io.warren.extension.wildfly;

import io.warren.ra.platform.WarrenBeans;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.as.weld.Capabilities;
import org.jboss.as.weld.WeldCapability;

/** Gives each CDI application Warren's beans. */
final class CdiProcessor implements DeploymentUnitProcessor {
  @Override
  public void deploy(DeploymentPhaseContext context) {
    DeploymentUnit unit = context.getDeploymentUnit();
    if (unit.getParent() == null) {
      unit.getAttachment(Attachments.CAPABILITY_SERVICE_SUPPORT)
          .getOptionalCapabilityRuntimeAPI(Capabilities.WELD_CAPABILITY_NAME, WeldCapability.class)
          .filter(weld -> weld.isPartOfWeldDeployment(unit))
          .ifPresent(weld -> weld.registerExtensionInstance(new WarrenBeans(false), unit));
    }
  }
}
