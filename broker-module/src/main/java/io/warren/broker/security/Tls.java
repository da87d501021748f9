package io.warren.broker.security;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.warren.broker.settings.Setting;
import io.warren.broker.settings.Settings;
import io.warren.broker.settings.Settings.ClientCertificates;
import io.warren.broker.settings.Settings.LoginName;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** The broker's certificate and the clients it trusts, shared by the AMQP and HTTP listeners. */
public final class Tls {
  private final SslContext context;
  private final Executor handshakes;
  private final LoginName loginName;
  private final Instant expiry;

  private Tls(Identity identity, Settings settings, Executor handshakes) {
    this.handshakes = handshakes;
    this.loginName = settings.get(Settings.TLS_LOGIN_NAME);
    this.expiry =
        identity.chain().stream()
            .map(certificate -> certificate.getNotAfter().toInstant())
            .min(Comparator.naturalOrder())
            .orElseThrow();
    SslContextBuilder builder =
        SslContextBuilder.forServer(identity.key(), identity.chain())
            .sslProvider(SslProvider.JDK)
            .protocols("TLSv1.3", "TLSv1.2");
    boolean required = requiresCertificates(settings);
    // Without authorities of its own, the JDK would let any public one vouch for a user.
    if (required || settings.isGiven(Settings.TLS_TRUSTED_CERTIFICATES)) {
      builder
          .trustManager(read(settings, Settings.TLS_TRUSTED_CERTIFICATES, Tls::certificates))
          .clientAuth(required ? ClientAuth.REQUIRE : ClientAuth.OPTIONAL);
    }
    this.context = build(builder);
  }

  /**
   * Reads the files that the settings name; null if they name none.
   *
   * @param handshakes does the public-key arithmetic, which is too slow for a socket's thread
   * @throws IllegalArgumentException naming the setting and the fault
   */
  public static @Nullable Tls load(Settings settings, Executor handshakes) {
    if (settings.isGiven(Settings.TLS_KEY_STORE) && settings.isGiven(Settings.TLS_CERTIFICATE)) {
      throw new IllegalArgumentException("set either tls-key-store or tls-certificate, not both");
    }
    boolean wanted =
        Stream.of(
                    Settings.TLS_CERTIFICATE,
                    Settings.TLS_KEY,
                    Settings.TLS_KEY_STORE,
                    Settings.TLS_TRUSTED_CERTIFICATES)
                .anyMatch(settings::isGiven)
            || requiresCertificates(settings);
    return wanted ? new Tls(identity(settings), settings, handshakes) : null;
  }

  /**
   * TLS for connecting to another broker. A certificate in the settings is offered to it.
   *
   * @throws IllegalArgumentException naming the setting and the fault
   */
  public static SSLContext forClient(Settings settings) {
    SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
    if (settings.isGiven(Settings.REMOTE_TRUSTED_CERTIFICATES)) {
      builder.trustManager(read(settings, Settings.REMOTE_TRUSTED_CERTIFICATES, Tls::certificates));
    }
    if (settings.isGiven(Settings.TLS_CERTIFICATE) || settings.isGiven(Settings.TLS_KEY_STORE)) {
      Identity identity = identity(settings);
      builder.keyManager(identity.key(), identity.chain());
    }
    return ((JdkSslContext) build(builder)).context();
  }

  private static SslContext build(SslContextBuilder builder) {
    try {
      return builder.build();
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot set up TLS: " + e.getMessage(), e);
    }
  }

  private static boolean requiresCertificates(Settings settings) {
    return settings.get(Settings.TLS_CLIENT_CERTIFICATES) == ClientCertificates.REQUIRED;
  }

  private static Identity identity(Settings settings) {
    String password = settings.get(Settings.TLS_PASSWORD).orElse("");
    if (settings.isGiven(Settings.TLS_KEY_STORE)) {
      return read(settings, Settings.TLS_KEY_STORE, file -> fromKeyStore(file, password));
    }
    List<X509Certificate> chain = read(settings, Settings.TLS_CERTIFICATE, Tls::certificates);
    return read(
        settings,
        settings.isGiven(Settings.TLS_KEY) ? Settings.TLS_KEY : Settings.TLS_CERTIFICATE,
        file -> Identity.of(PemKey.read(text(file), password, chain.get(0)), chain));
  }

  private static Identity fromKeyStore(Path file, String password)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
    Identity found = null;
    for (String alias : Collections.list(store.aliases())) {
      if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        if (found != null) {
          throw new GeneralSecurityException("it holds more than one private key");
        }
        var entry =
            (KeyStore.PrivateKeyEntry)
                store.getEntry(alias, new KeyStore.PasswordProtection(password.toCharArray()));
        found = Identity.of(entry.getPrivateKey(), List.of(entry.getCertificateChain()));
      }
    }
    if (found == null) {
      throw new GeneralSecurityException("it holds no private key");
    }
    return found;
  }

  private static List<X509Certificate> certificates(Path file)
      throws IOException, GeneralSecurityException {
    List<X509Certificate> found = new ArrayList<>();
    for (byte[] der : PemKey.blocks(text(file), "CERTIFICATE")) {
      InputStream in = new ByteArrayInputStream(der);
      found.add((X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    if (found.isEmpty()) {
      throw new GeneralSecurityException("it holds no certificate in PEM form");
    }
    return found;
  }

  private static String text(Path file) throws IOException {
    return Files.readString(file, StandardCharsets.ISO_8859_1);
  }

  private interface Reader<T> {
    T read(Path file) throws IOException, GeneralSecurityException;
  }

  private static <T> T read(Settings settings, Setting<Optional<Path>> setting, Reader<T> reader) {
    Path file =
        settings
            .get(setting)
            .orElseThrow(() -> new IllegalArgumentException("TLS needs the setting " + setting));
    try {
      if (!Files.isReadable(file)) {
        throw new NoSuchFileException("there is no such readable file");
      }
      return reader.read(file);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot use " + setting + " " + file + ": " + e.getMessage(), e);
    }
  }

  /** Puts TLS beneath whatever else a new socket's pipeline holds. */
  public Link secure(Channel socket) {
    SslHandler handler = context.newHandler(socket.alloc(), handshakes);
    socket.pipeline().addFirst(handler);
    return new Link(handler.engine(), loginName);
  }

  /** When the first certificate of the broker's chain expires. */
  public Instant expiry() {
    return expiry;
  }

  /** One socket's TLS. Ask it only once the peer's first data has arrived. */
  public record Link(SSLEngine engine, LoginName loginName) {
    public SSLSession session() {
      return engine.getSession();
    }

    /** The user that a verified client certificate names, or null if there is none. */
    public @Nullable String certifiedUser() {
      try {
        String subject = session().getPeerPrincipal().getName();
        if (loginName == LoginName.DISTINGUISHED_NAME) {
          return subject;
        }
        List<String> commonNames =
            new LdapName(subject)
                .getRdns().stream()
                    .filter(part -> part.getType().equals("CN"))
                    .map(part -> part.getValue().toString())
                    .toList();
        return commonNames.size() == 1 ? commonNames.get(0) : null;
      } catch (SSLPeerUnverifiedException | InvalidNameException e) {
        return null;
      }
    }
  }
}
