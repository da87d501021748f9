package io.warren.extension;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The distribution archive, unpacked outside the checkout and installed into stock servers. */
class ServerExtensionIT {
  @Nested
  class OnWildFly extends WildFlyScenario {}

  @Nested
  class OnPayaraMicro extends PayaraMicroScenario {}

  @Nested
  @EnabledIfSystemProperty(
      named = "test.payara-server",
      matches = ".+",
      disabledReason = "needs -Ppayara-server")
  class OnPayaraServer extends PayaraServerScenario {}
}
