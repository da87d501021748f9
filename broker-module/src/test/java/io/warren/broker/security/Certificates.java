package io.warren.broker.security;

import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate for 127.0.0.1 with its key, valid for 30 days. */
public record Certificates(KeyPair keys, X509Certificate certificate) {
  public static Certificates authority(String subject) throws Exception {
    return create(subject, "EC", null);
  }

  public Certificates issue(String subject, String keyAlgorithm) throws Exception {
    return create(subject, keyAlgorithm, this);
  }

  private static Certificates create(String subject, String keyAlgorithm, Certificates issuer)
      throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance(keyAlgorithm).generateKeyPair();
    X500Principal name = new X500Principal(subject);
    var builder =
        new JcaX509v3CertificateBuilder(
                issuer == null ? name : issuer.certificate.getSubjectX500Principal(),
                BigInteger.valueOf(System.nanoTime()).abs(),
                Date.from(Instant.now().minus(Duration.ofDays(1))),
                Date.from(Instant.now().plus(Duration.ofDays(30))),
                name,
                keys.getPublic())
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(issuer == null))
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")));
    var signer =
        new JcaContentSignerBuilder("SHA256withECDSA")
            .build((issuer == null ? keys : issuer.keys).getPrivate());
    return new Certificates(
        keys, new JcaX509CertificateConverter().getCertificate(builder.build(signer)));
  }

  public String certificatePem() throws Exception {
    return pem("CERTIFICATE", certificate.getEncoded());
  }

  public String keyPem() {
    return pem("PRIVATE KEY", keys.getPrivate().getEncoded());
  }

  static String pem(String label, byte[] der) {
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der), label);
  }

  public Path writeKeyStore(Path file, String type, String password) throws Exception {
    try (OutputStream out = Files.newOutputStream(file)) {
      keyStore(type, password).store(out, password.toCharArray());
    }
    return file;
  }

  private KeyStore keyStore(String type, String password) throws Exception {
    KeyStore store = KeyStore.getInstance(type);
    store.load(null, null);
    store.setKeyEntry(
        "own", keys.getPrivate(), password.toCharArray(), new Certificate[] {certificate});
    return store;
  }

  /** For a client that trusts this authority, and presents a certificate unless it is null. */
  public SSLContext trustedBy(Certificates client) throws Exception {
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keyStore("JKS", "unused"));
    KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
    own.init(client == null ? null : client.keyStore("JKS", "unused"), "unused".toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
