package io.warren.ra.link;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** Where a link goes and as whom. An empty user is the adapter itself. */
public record Login(String virtualHost, String user, String password) {
  /** From configuration properties, any of which may be missing. */
  public static Login of(
      @Nullable String virtualHost, @Nullable String user, @Nullable String password) {
    return new Login(
        virtualHost == null || virtualHost.isBlank() ? "/" : virtualHost.strip(),
        requireNonNullElse(user, "").strip(),
        requireNonNullElse(password, ""));
  }

  @Override
  public String toString() {
    return user + "@" + virtualHost;
  }
}
