package io.warren.extension.wildfly;

import org.jboss.as.controller.AbstractBoottimeAddStepHandler;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.ReloadRequiredRemoveStepHandler;
import org.jboss.as.controller.ReloadRequiredWriteAttributeHandler;
import org.jboss.as.controller.SimpleResourceDefinition;
import org.jboss.as.controller.operations.common.GenericSubsystemDescribeHandler;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.server.AbstractDeploymentChainStep;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.Phase;
import org.jboss.dmr.ModelNode;

/** {@code /subsystem=warren}. */
final class Subsystem extends SimpleResourceDefinition {
  static final PathElement PATH = PathElement.pathElement("subsystem", WarrenExtension.SUBSYSTEM);

  Subsystem() {
    super(
        new Parameters(PATH, new Descriptions())
            .setAddHandler(new Add())
            .setRemoveHandler(ReloadRequiredRemoveStepHandler.INSTANCE));
  }

  @Override
  public void registerAttributes(ManagementResourceRegistration registration) {
    for (AttributeDefinition attribute : SettingAttributes.BY_NAME.values()) {
      registration.registerReadWriteAttribute(
          attribute, null, ReloadRequiredWriteAttributeHandler.INSTANCE);
    }
  }

  @Override
  public void registerOperations(ManagementResourceRegistration registration) {
    super.registerOperations(registration);
    registration.registerOperationHandler(
        GenericSubsystemDescribeHandler.DEFINITION, GenericSubsystemDescribeHandler.INSTANCE);
    BrokerOperations.register(registration);
  }

  private static final class Add extends AbstractBoottimeAddStepHandler {
    @Override
    protected void performBoottime(OperationContext context, ModelNode operation, ModelNode model)
        throws OperationFailedException {
      BrokerService.install(context, SettingAttributes.resolve(context, model));
      AdapterServices.install(context);
      if (context.getCapabilityServiceSupport().hasCapability(ReadinessService.REPORTER)) {
        ReadinessService.install(context);
      }
      context.addStep(new AddProcessors(), OperationContext.Stage.RUNTIME);
    }
  }

  private static final class AddProcessors extends AbstractDeploymentChainStep {
    @Override
    protected void execute(DeploymentProcessorTarget chain) {
      String subsystem = WarrenExtension.SUBSYSTEM;
      chain.addDeploymentProcessor(
          subsystem, Phase.DEPENDENCIES, Phase.DEPENDENCIES_JMS + 1, new ApiProcessor());
      chain.addDeploymentProcessor(
          subsystem,
          Phase.POST_MODULE,
          Phase.POST_MODULE_WELD_PORTABLE_EXTENSIONS + 1,
          new CdiProcessor());
      // Just before the bindings that an application states itself, which therefore win.
      chain.addDeploymentProcessor(
          subsystem,
          Phase.POST_MODULE,
          Phase.POST_MODULE_EJB_RESOURCE_ADAPTER_MERGE - 1,
          new ListenerProcessor());
    }
  }
}
