package io.warren.broker.management.http;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.NetUtil;
import io.warren.broker.security.Authenticator;
import io.warren.broker.security.Role;
import io.warren.broker.security.User;
import io.warren.broker.security.Users;
import io.warren.broker.session.Access;
import java.net.InetAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides from its headers alone whether a request may go on. */
public final class Guards {
  private final Authenticator authenticator;
  private final Users users;
  private final List<String> hostNames;

  /** The server answers to IP addresses, to {@code localhost} and to these names. */
  public Guards(Authenticator authenticator, Users users, List<String> hostNames) {
    this.authenticator = authenticator;
    this.users = users;
    this.hostNames = Stream.concat(Stream.of("localhost"), hostNames.stream()).toList();
  }

  /**
   * A page elsewhere can point its own name at this machine, and the browser would then take the
   * broker for that page's server. It cannot do so with an address.
   */
  @Nullable String foreignHost(HttpHeaders headers) {
    List<String> hosts = headers.getAll("host");
    String name = hosts.size() == 1 ? hosts.get(0).replaceFirst(":\\d+$", "") : "";
    boolean ours =
        NetUtil.isValidIpV4Address(name)
            || NetUtil.isValidIpV6Address(name)
            || hostNames.stream().anyMatch(name::equalsIgnoreCase);
    return ours ? null : "the broker does not answer to the host '" + name + "'; see http-hosts";
  }

  /** A browser may attach remembered credentials to a request that another site's page makes. */
  static @Nullable String crossSite(HttpHeaders headers) {
    String site = headers.get("sec-fetch-site");
    String origin = headers.get("origin");
    boolean own =
        (site == null || site.equals("same-origin") || site.equals("none"))
            && (origin == null
                || origin.replaceFirst("^https?://", "").equalsIgnoreCase(headers.get("host")));
    return own ? null : "requests from other sites' pages are refused";
  }

  CompletionStage<Caller> logIn(HttpHeaders headers, InetAddress peer, Role role) {
    String[] credentials = basicCredentials(headers.get("authorization", ""));
    // A proxy on this machine makes everybody look local.
    if (credentials[0].equals(User.GUEST)
        && Stream.of("forwarded", "x-forwarded-for", "x-real-ip").anyMatch(headers::contains)) {
      throw ACCESS_REFUSED.because("user 'guest' cannot connect through a proxy");
    }
    return authenticator
        .logIn(credentials[0], credentials[1], peer)
        .thenApply(access -> requireRole(access, role));
  }

  private Caller requireRole(Access access, Role role) {
    User user = users.find(access.user());
    if (user == null || !user.has(role)) {
      throw ACCESS_REFUSED.because(
          "user '" + access.user() + "' needs the tag '" + role.tag() + "' for this");
    }
    return new Caller(user, access);
  }

  private static String[] basicCredentials(String authorization) {
    String encoded = authorization.matches("(?i)basic .*") ? authorization.substring(6) : "";
    String[] credentials = decoded(encoded.strip()).split(":", 2);
    if (credentials.length < 2) {
      throw ACCESS_REFUSED.because("log in with HTTP Basic authentication");
    }
    return credentials;
  }

  private static String decoded(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), UTF_8);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }
}
