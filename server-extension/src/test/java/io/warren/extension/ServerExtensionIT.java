package io.warren.extension;

import org.junit.jupiter.api.Nested;

/** The distribution archive, unpacked outside the checkout and installed into stock servers. */
class ServerExtensionIT {
  @Nested
  class OnWildFly extends WildFlyScenario {}

  @Nested
  class OnPayaraMicro extends PayaraMicroScenario {}
}
