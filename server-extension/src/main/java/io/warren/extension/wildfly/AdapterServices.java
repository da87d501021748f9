package io.warren.extension.wildfly;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.concurrent.ExecutorService;
import org.jboss.as.connector.services.mdr.AS7MetadataRepository;
import org.jboss.as.connector.services.resourceadapters.ResourceAdapterActivatorService;
import org.jboss.as.connector.services.resourceadapters.deployment.registry.ResourceAdapterDeploymentRegistry;
import org.jboss.as.connector.subsystems.jca.JcaSubsystemConfiguration;
import org.jboss.as.connector.util.ConnectorServices;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.naming.service.NamingService;
import org.jboss.jca.common.metadata.ironjacamar.IronJacamarParser;
import org.jboss.jca.common.metadata.spec.RaParser;
import org.jboss.jca.core.api.connectionmanager.ccm.CachedConnectionManager;
import org.jboss.jca.core.api.management.ManagementRepository;
import org.jboss.jca.core.spi.rar.ResourceAdapterRepository;
import org.jboss.jca.core.spi.transaction.TransactionIntegration;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceTarget;

/** Runs the adapter as services that stand in for a deployed RAR. */
final class AdapterServices {
  /** With the suffix, under which {@code @ConnectionFactoryDefinition} looks for it. */
  static final String NAME = "warren.rar";

  private static final ServiceName ACTIVATOR =
      ConnectorServices.RESOURCE_ADAPTER_ACTIVATOR_SERVICE.append(NAME);

  private AdapterServices() {}

  // The activator takes its dependencies through injectors and in no other way.
  @SuppressWarnings("deprecation")
  static void install(OperationContext context) throws OperationFailedException {
    ResourceAdapterActivatorService activator = activator();
    ServiceTarget target = context.getCapabilityServiceTarget();
    ServiceBuilder<?> service =
        target
            .addService(ACTIVATOR, activator)
            .addDependency(
                context.getCapabilityServiceName("org.wildfly.management.executor", null),
                ExecutorService.class,
                activator.getExecutorServiceInjector())
            .addDependency(
                ConnectorServices.IRONJACAMAR_MDR,
                AS7MetadataRepository.class,
                activator.getMdrInjector())
            .addDependency(
                ConnectorServices.RA_REPOSITORY_SERVICE,
                ResourceAdapterRepository.class,
                activator.getRaRepositoryInjector())
            .addDependency(
                ConnectorServices.MANAGEMENT_REPOSITORY_SERVICE,
                ManagementRepository.class,
                activator.getManagementRepositoryInjector())
            .addDependency(
                ConnectorServices.RESOURCE_ADAPTER_REGISTRY_SERVICE,
                ResourceAdapterDeploymentRegistry.class,
                activator.getRegistryInjector())
            .addDependency(
                ConnectorServices.TRANSACTION_INTEGRATION_SERVICE,
                TransactionIntegration.class,
                activator.getTxIntegrationInjector())
            .addDependency(
                ConnectorServices.CONNECTOR_CONFIG_SERVICE,
                JcaSubsystemConfiguration.class,
                activator.getConfigInjector())
            .addDependency(
                ConnectorServices.CCM_SERVICE,
                CachedConnectionManager.class,
                activator.getCcmInjector());
    // With no settings of its own, every adapter instance joins the running broker.
    service.requires(BrokerService.NAME);
    service.requires(NamingService.SERVICE_NAME);
    service.requires(ConnectorServices.BOOTSTRAP_CONTEXT_SERVICE.append("default"));
    service.requires(
        context.getCapabilityServiceName(
            ConnectorServices.LOCAL_TRANSACTION_PROVIDER_CAPABILITY, null));
    service.install();

    // What an application's @ConnectionFactoryDefinition waits for.
    ServiceBuilder<?> deployed =
        target.addService(ConnectorServices.RESOURCE_ADAPTER_DEPLOYER_SERVICE_PREFIX.append(NAME));
    deployed.requires(ACTIVATOR);
    deployed.install();
  }

  private static ResourceAdapterActivatorService activator() throws OperationFailedException {
    try (InputStream ra = descriptor("ra.xml");
        InputStream ironJacamar = descriptor("ironjacamar.xml")) {
      return new ResourceAdapterActivatorService(
          new RaParser().parse(ra),
          new IronJacamarParser().parse(ironJacamar),
          AdapterServices.class.getClassLoader(),
          NAME);
    } catch (Exception e) {
      throw new OperationFailedException("Cannot read the adapter's descriptors", e);
    }
  }

  private static InputStream descriptor(String name) {
    return requireNonNull(AdapterServices.class.getResourceAsStream(name), name);
  }
}
