package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.ScopeType.INHERIT;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which broker to talk to, and as whom. No option takes a password: others could see it. */
final class BrokerOptions {
  /** In the help, these follow a command's own options. */
  static final int LAST = 1000;

  private static final String GUEST = "guest";
  private static final int MAX_CERTIFICATE_BYTES = 4 << 20;

  @Option(
      names = "--url",
      paramLabel = "URL",
      order = LAST,
      scope = INHERIT,
      description = "The management API. Default: WARREN_URL, or port 15672 here.")
  @Nullable String url;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "NAME",
      order = LAST,
      scope = INHERIT,
      description = "Who logs in. Default: WARREN_USER, or guest.")
  @Nullable String user;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      order = LAST,
      scope = INHERIT,
      description = "Holds the password. Default: WARREN_PASSWORD, or a prompt.")
  @Nullable Path passwordFile;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      order = LAST,
      scope = INHERIT,
      description = "PEM certificates to trust for https, in place of the JDK's.")
  @Nullable Path authorities;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      order = LAST,
      scope = INHERIT,
      description = "How long to wait for an answer; 0 is for ever. Default: 60.")
  @Nullable Integer timeout;

  ApiClient connect(Duration usualPatience) {
    if (timeout != null && timeout < 0) {
      throw Exit.USAGE.because("--timeout cannot be negative.");
    }
    String name = user != null ? user : environment("WARREN_USER", GUEST);
    return new ApiClient(
        address(),
        name,
        password(name),
        authorities == null ? null : trusting(authorities),
        timeout == null ? usualPatience : Duration.ofSeconds(timeout));
  }

  private static String environment(String name, String absent) {
    String value = System.getenv(name);
    return value == null || value.isEmpty() ? absent : value;
  }

  private URI address() {
    String local = "127.0.0.1:" + environment("WARREN_HTTP_PORT", "15672");
    String text = (url != null ? url : environment("WARREN_URL", local)).strip();
    if (text.contains("@")) {
      throw Exit.USAGE.because("The URL cannot hold a login. Use --user and --password-file.");
    }
    try {
      String whole = text.contains("://") ? text : "http://" + text;
      // An address that was copied from the console, or from a script, works too.
      URI address = new URI(whole.replaceFirst("(?<!/)(/api)?/?(#.*)?$", ""));
      if (address.getHost() != null
          && address.getPort() <= 65_535
          && address.getQuery() == null
          && address.getScheme().matches("(?i)https?")) {
        return address;
      }
    } catch (URISyntaxException e) {
      throw malformed(text);
    }
    throw malformed(text);
  }

  private static Exit.Failure malformed(String url) {
    return Exit.USAGE.because("'" + url + "' is not a URL such as http://127.0.0.1:15672.");
  }

  private String password(String name) {
    if (passwordFile != null) {
      return Input.password(passwordFile);
    }
    String given = environment("WARREN_PASSWORD", name.equals(GUEST) ? GUEST : "");
    if (given.isEmpty() && !Terminal.isInteractive()) {
      throw Exit.USAGE.because(
          "No password for '" + name + "'. Set WARREN_PASSWORD, or give --password-file.");
    }
    return given.isEmpty() ? Input.typedPassword("Password of " + name) : given;
  }

  private static SSLSocketFactory trusting(Path file) {
    // The JDK's parser stops at a byte order mark.
    byte[] pem = Input.text(file, MAX_CERTIFICATE_BYTES).getBytes(UTF_8);
    try {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(pem))) {
        store.setCertificateEntry("authority-" + store.size(), certificate);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException | IOException e) {
      throw Exit.USAGE.because(file + " holds no PEM certificates: " + e.getMessage());
    }
  }
}
