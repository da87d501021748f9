package io.warren.extension.wildfly;

import org.jboss.as.controller.Extension;
import org.jboss.as.controller.ExtensionContext;
import org.jboss.as.controller.ModelVersion;
import org.jboss.as.controller.SubsystemRegistration;
import org.jboss.as.controller.parsing.ExtensionParsingContext;

/** What WildFly loads for {@code <extension module="io.warren"/>}. */
public final class WarrenExtension implements Extension {
  static final String SUBSYSTEM = "warren";
  static final String MODULE = "io.warren";

  @Override
  public void initialize(ExtensionContext context) {
    SubsystemRegistration subsystem = context.registerSubsystem(SUBSYSTEM, ModelVersion.create(1));
    subsystem.registerSubsystemModel(new Subsystem());
    subsystem.registerXMLElementWriter(new SubsystemXml());
  }

  @Override
  public void initializeParsers(ExtensionParsingContext context) {
    context.setSubsystemXmlMapping(SUBSYSTEM, SubsystemXml.NAMESPACE, new SubsystemXml());
  }
}
