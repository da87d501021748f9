package io.warren.broker.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import io.warren.broker.Broker;
import io.warren.broker.StartupException;
import io.warren.broker.management.Api;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
  private static Certificates authority;
  private static Certificates server;
  private static Certificates billing;

  @TempDir Path folder;

  @BeforeAll
  static void issue() throws Exception {
    authority = Certificates.authority("CN=Test authority");
    server = authority.issue("CN=broker", "RSA");
    billing = authority.issue("CN=billing,O=Shop", "EC");
  }

  private Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "tls", ".pem"), text);
  }

  private Settings pem() throws Exception {
    return Settings.defaults()
        .with(Settings.TLS_CERTIFICATE, file(server.certificatePem() + authority.certificatePem()))
        .with(Settings.TLS_KEY, file(server.keyPem()));
  }

  private Settings trusting() throws Exception {
    return pem().with(Settings.TLS_TRUSTED_CERTIFICATES, file(authority.certificatePem()));
  }

  private static ConnectionFactory amqps(Broker broker, Certificates client) throws Exception {
    ConnectionFactory factory = Api.guest(broker).amqp();
    factory.setPort(broker.tlsPort());
    factory.useSslProtocol(authority.trustedBy(client));
    factory.enableHostnameVerification();
    return factory;
  }

  private static Connection external(Broker broker, Certificates client) throws Exception {
    ConnectionFactory factory = amqps(broker, client);
    factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
    return factory.newConnection();
  }

  private static HttpResponse<String> https(Broker broker, String path) throws Exception {
    return HttpClient.newBuilder()
        .sslContext(authority.trustedBy(null))
        .build()
        .send(
            HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + broker.httpsPort() + path))
                .header("Authorization", Api.basic("guest", "guest"))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }

  private static void assertServes(Settings settings) throws Exception {
    try (Broker broker = Broker.startTemporary(settings);
        Connection connection = amqps(broker, null).newConnection()) {
      Channel channel = connection.createChannel();
      String queue = channel.queueDeclare().getQueue();
      byte[] body = "sealed ".repeat(100_000).getBytes(UTF_8);
      channel.basicPublish("", queue, null, body);

      assertThat(channel.basicGet(queue, true).getBody()).isEqualTo(body);
      assertThat(https(broker, "/api/connections").body()).contains("\"ssl\":true", "TLSv1.3");
    }
  }

  @Test
  void servesFromPemFiles() throws Exception {
    assertServes(pem());
  }

  private static String traditional(Certificates owner) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(owner.keys().getPrivate());
    }
    return text.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC"})
  void servesWithAKeyInOpenSslsTraditionalForm(String algorithm) throws Exception {
    Certificates own = algorithm.equals("RSA") ? server : billing;
    assertThat(traditional(own)).startsWith("-----BEGIN " + algorithm + " PRIVATE KEY");

    assertServes(
        Settings.defaults()
            .with(Settings.TLS_CERTIFICATE, file(own.certificatePem()))
            .with(Settings.TLS_KEY, file(traditional(own))));
  }

  @Test
  void servesFromOneFileSavedOnWindowsWithAnEncryptedKey() throws Exception {
    var encryptor =
        new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
            .setProvider(new BouncyCastleProvider())
            .setPRF(PKCS8Generator.PRF_HMACSHA256)
            .setPassword("open sesame".toCharArray())
            .build();
    byte[] key =
        new JcaPKCS8Generator(server.keys().getPrivate(), encryptor).generate().getContent();
    String text = Certificates.pem("ENCRYPTED PRIVATE KEY", key) + server.certificatePem();
    Settings settings =
        Settings.defaults()
            .with(Settings.TLS_CERTIFICATE, file("\uFEFF" + text.replace("\n", "\r\n")));

    assertServes(settings.with(Settings.TLS_PASSWORD, "open sesame"));
    assertRefused(settings.with(Settings.TLS_PASSWORD, "hunter2"), "tls-password does not fit");
    assertRefused(settings, "tls-password does not fit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PKCS12", "JKS"})
  void servesFromAKeyStore(String type) throws Exception {
    Path store = server.writeKeyStore(folder.resolve("store"), type, "changeit");
    Settings settings = Settings.defaults().with(Settings.TLS_KEY_STORE, store);

    assertServes(settings.with(Settings.TLS_PASSWORD, "changeit"));
    assertRefused(settings.with(Settings.TLS_PASSWORD, "hunter2"), "password was incorrect");
  }

  @Test
  void aCertificateLogsInTheUserItNames() throws Exception {
    try (Broker broker = Broker.startTemporary(trusting())) {
      assertThatThrownBy(() -> external(broker, billing))
          .hasMessageContaining("'CN=billing,O=Shop', who is not a user");

      Api admin = Api.guest(broker);
      admin.ok("PUT /api/users/CN=billing,O=Shop", "{'tags':''}");
      admin.grant("CN=billing,O=Shop", "%2F", "", "", "");
      try (Connection connection = external(broker, billing)) {
        assertThat(admin.get("/api/connections?columns=user,auth_mechanism"))
            .isEqualTo(Api.json("[{'user':'CN=billing,O=Shop','auth_mechanism':'EXTERNAL'}]"));
        assertThatThrownBy(() -> connection.createChannel().queueDeclare())
            .rootCause()
            .hasMessageContaining("ACCESS_REFUSED");
      }
    }
  }

  @Test
  void externalNeedsACertificateFromATrustedAuthority() throws Exception {
    Certificates lookalike = Certificates.authority("CN=Test authority").issue("CN=billing", "EC");
    try (Broker broker =
        Broker.startTemporary(trusting().with(Settings.TLS_LOGIN_NAME, "common-name"))) {
      Api.guest(broker).addUser("billing", "");
      Api.guest(broker).grant("billing", "%2F", "", "", "");

      external(broker, billing).close();
      assertThatThrownBy(() -> external(broker, null)).hasMessageContaining("No compatible auth");
      assertThatThrownBy(() -> external(broker, lookalike)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void certificatesCanBeRequired() throws Exception {
    try (Broker broker =
        Broker.startTemporary(trusting().with(Settings.TLS_CLIENT_CERTIFICATES, "required"))) {
      amqps(broker, billing).newConnection().close();

      assertThatThrownBy(() -> amqps(broker, null).newConnection()).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> https(broker, "/api/whoami")).isInstanceOf(IOException.class);
    }
  }

  @Test
  void theHealthCheckSeesTheCertificateExpire() throws Exception {
    try (Broker broker = Broker.startTemporary(pem())) {
      String check = "/api/health/checks/certificate-expiration/";

      assertThat(https(broker, check + "4/weeks").statusCode()).isEqualTo(200);
      assertThat(https(broker, check + "31/days").statusCode()).isEqualTo(503);
    }
  }

  @Test
  void aBadSetUpFailsTheStartAndNamesTheCause() throws Exception {
    Settings good = pem();
    String otherKey = authority.issue("CN=other", "RSA").keyPem();
    String oldCipher = traditional(server).replaceFirst("\\R", "\nProc-Type: 4,ENCRYPTED\n");

    assertRefused(good.with(Settings.TLS_KEY, file(otherKey)), "does not belong");
    assertRefused(good.with(Settings.TLS_KEY, file(billing.keyPem())), "needs an RSA key");
    assertRefused(good.with(Settings.TLS_KEY, file(traditional(billing))), "needs an RSA key");
    assertRefused(good.with(Settings.TLS_KEY, file(oldCipher)), "openssl pkey");
    assertRefused(good.with(Settings.TLS_KEY, folder.resolve("gone")), "no such readable file");
    assertRefused(good.with(Settings.TLS_CERTIFICATE, file("")), "holds no certificate");
    assertRefused(good.with(Settings.TLS_CERTIFICATE, ""), "needs the setting tls-certificate");
    assertRefused(
        good.with(Settings.TLS_CLIENT_CERTIFICATES, "required"), "tls-trusted-certificates");
  }

  private static void assertRefused(Settings settings, String cause) {
    assertThatThrownBy(() -> Broker.startTemporary(settings).close())
        .isInstanceOf(StartupException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }
}
