package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.RESOURCE_LOCKED;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The channels that use the {@link Extension}, and the application servers that they speak for. */
final class Participants {
  private record Claim(String run, int channels) {}

  private final Map<String, Extension> byToken = new HashMap<>();
  private final Map<String, Claim> byOwner = new HashMap<>();
  private String brokerId = "";

  void identify(String id) {
    brokerId = id;
  }

  String brokerId() {
    return brokerId;
  }

  /** Returns the channel's token. It cannot be guessed, so knowing it is permission enough. */
  String add(Extension channel) {
    String token = UUID.randomUUID().toString();
    byToken.put(token, channel);
    return token;
  }

  @Nullable Extension find(String token) {
    return byToken.get(token);
  }

  /**
   * Lets one process at a time speak for a server. That keeps a copy of a server from recovering
   * the original's branches, and a dead process's last prepare from arriving after the next scan.
   */
  void claim(String owner, String run) {
    Claim held = byOwner.getOrDefault(owner, new Claim(run, 0));
    if (!held.run.equals(run)) {
      throw RESOURCE_LOCKED.because("another process is connected as server " + owner);
    }
    byOwner.put(owner, new Claim(run, held.channels + 1));
  }

  void remove(String token, @Nullable String owner) {
    byToken.remove(token);
    if (owner != null) {
      byOwner.computeIfPresent(
          owner, (key, held) -> held.channels == 1 ? null : new Claim(held.run, held.channels - 1));
    }
  }
}
