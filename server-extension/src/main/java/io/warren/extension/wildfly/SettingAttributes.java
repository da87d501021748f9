package io.warren.extension.wildfly;

import static java.util.Objects.requireNonNull;

import io.warren.broker.settings.Setting;
import io.warren.broker.settings.SettingException;
import io.warren.broker.settings.Settings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.access.management.SensitiveTargetAccessConstraintDefinition;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The broker's settings as attributes of the subsystem. */
final class SettingAttributes {
  static final Map<String, AttributeDefinition> BY_NAME = define();

  private SettingAttributes() {}

  private static Map<String, AttributeDefinition> define() {
    Map<String, AttributeDefinition> attributes = new LinkedHashMap<>();
    for (Setting<?> setting : Settings.ALL) {
      // No default in the model: an undefined attribute leaves the word to warren.* properties.
      var attribute =
          new SimpleAttributeDefinitionBuilder(setting.name(), ModelType.STRING, true)
              .setAllowExpression(true)
              .setRestartAllServices()
              .setValidator((name, value) -> validate(setting, value));
      if (setting.secret()) {
        attribute.addAccessConstraint(SensitiveTargetAccessConstraintDefinition.CREDENTIAL);
      }
      attributes.put(setting.name(), attribute.build());
    }
    return Collections.unmodifiableMap(attributes);
  }

  private static void validate(Setting<?> setting, ModelNode value)
      throws OperationFailedException {
    if (value.isDefined() && value.getType() != ModelType.EXPRESSION) {
      try {
        Settings.defaults().with(setting, value.asString());
      } catch (SettingException e) {
        throw new OperationFailedException(e.getMessage());
      }
    }
  }

  static Map<String, String> descriptions() {
    Map<String, String> descriptions = new HashMap<>();
    for (Setting<?> setting : Settings.ALL) {
      String fallback =
          setting.equals(Settings.DATA_DIR)
              ? "warren in the server's data directory"
              : setting.defaultText();
      descriptions.put(
          setting.name(),
          setting.description() + (fallback.isEmpty() ? "" : " Default: " + fallback));
    }
    return descriptions;
  }

  /** The values that the model gives, by name, with expressions resolved. */
  static Map<String, String> resolve(OperationContext context, ModelNode model)
      throws OperationFailedException {
    Map<String, String> values = new HashMap<>();
    for (AttributeDefinition attribute : BY_NAME.values()) {
      ModelNode value = attribute.resolveModelAttribute(context, model);
      if (value.isDefined()) {
        values.put(attribute.getName(), value.asString());
      }
    }
    try {
      if (!Settings.resolve(values).isGiven(Settings.DATA_DIR)) {
        Path serverData = Path.of(requireNonNull(System.getProperty("jboss.server.data.dir")));
        values.put(Settings.DATA_DIR.name(), serverData.resolve("warren").toString());
      }
    } catch (SettingException e) {
      throw new OperationFailedException(e.getMessage());
    }
    return values;
  }
}
