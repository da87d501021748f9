package io.warren.extension.wildfly;

import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.as.server.deployment.module.ModuleDependency;
import org.jboss.as.server.deployment.module.ModuleSpecification;
import org.jboss.modules.Module;
import org.jboss.modules.filter.PathFilters;

/** Lets every deployment see the API, and none see the broker's own Netty and Jackson. */
final class ApiProcessor implements DeploymentUnitProcessor {
  @Override
  public void deploy(DeploymentPhaseContext context) throws DeploymentUnitProcessingException {
    DeploymentUnit unit = context.getDeploymentUnit();
    if (unit.getName().equals(AdapterServices.NAME)) {
      throw new DeploymentUnitProcessingException(
          "/subsystem=warren already provides the adapter, so leave warren.rar out");
    }
    ModuleDependency warren =
        ModuleDependency.Builder.of(Module.getBootModuleLoader(), WarrenExtension.MODULE).build();
    warren.addImportFilter(PathFilters.is("io/warren/api"), true);
    // WildFly loads the adapter for a @ConnectionFactoryDefinition through the application.
    warren.addImportFilter(PathFilters.isOrIsChildOf("io/warren/ra"), true);
    warren.addImportFilter(PathFilters.acceptAll(), false);
    ModuleSpecification module = unit.getAttachment(Attachments.MODULE_SPECIFICATION);
    module.addSystemDependency(warren);
    // An application written for the plain RAR names it in its manifest.
    module.removeUserDependencies(
        each -> each.getDependencyModule().equals("deployment." + AdapterServices.NAME));
  }
}
