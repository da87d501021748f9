package io.warren.ra.platform;

/** The APIs that only some servers have. */
enum OptionalApi {
  HEALTH("org.eclipse.microprofile.health.HealthCheck"),
  TELEMETRY("io.opentelemetry.api.trace.Span");

  private final String className;

  OptionalApi(String className) {
    this.className = className;
  }

  boolean isPresent() {
    try {
      Class.forName(className, false, OptionalApi.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
