package io.warren.ra;

import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import java.util.stream.Collectors;

final class TestSettings {
  private TestSettings() {}

  /** The value of the adapter's property {@code settings} that takes a free port for each. */
  static String freePorts() {
    return Settings.ALL.stream()
        .filter(each -> each.type() == Setting.Type.PORT && !each.defaultText().isEmpty())
        .map(each -> each.name() + "=0;")
        .collect(Collectors.joining());
  }
}
