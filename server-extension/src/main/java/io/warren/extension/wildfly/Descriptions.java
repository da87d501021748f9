package io.warren.extension.wildfly;

import java.util.Locale;
import java.util.ResourceBundle;
import org.jboss.as.controller.descriptions.StandardResourceDescriptionResolver;

/** The help texts: the settings' own, and the operations' from descriptions.properties. */
final class Descriptions extends StandardResourceDescriptionResolver {
  Descriptions() {
    super(
        WarrenExtension.SUBSYSTEM,
        Descriptions.class.getPackageName() + ".descriptions",
        Descriptions.class.getClassLoader());
  }

  @Override
  public String getResourceAttributeDescription(String name, Locale locale, ResourceBundle bundle) {
    String ofSetting = SettingAttributes.descriptions().get(name);
    return ofSetting != null ? ofSetting : bundle.getString("parameter." + name);
  }

  @Override
  public String getOperationParameterDescription(
      String operation, String name, Locale locale, ResourceBundle bundle) {
    return getResourceAttributeDescription(name, locale, bundle);
  }
}
