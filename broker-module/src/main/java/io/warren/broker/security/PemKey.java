package io.warren.broker.security;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Reads PEM text. Netty can too, but keeps the key to itself, so it could not be checked. */
final class PemKey {
  private static final String UNREADABLE =
      "Java cannot read a key in this form or with this cipher; convert it with:"
          + " openssl pkey -aes256 -in OLD -out NEW";

  private static final int INTEGER = 0x02;
  private static final int OCTET_STRING = 0x04;
  private static final int SEQUENCE = 0x30;
  private static final int LONG_LENGTH = 0x80;

  private PemKey() {}

  /** The content of every block whose label matches. */
  static List<byte[]> blocks(String pem, String label) {
    return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
        .matcher(pem)
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }

  static PrivateKey read(String pem, String password, X509Certificate certificate)
      throws IOException, GeneralSecurityException {
    PKCS8EncodedKeySpec encoded = encodedKey(pem, password, certificate);
    String algorithm = certificate.getPublicKey().getAlgorithm();
    try {
      return KeyFactory.getInstance(algorithm).generatePrivate(encoded);
    } catch (InvalidKeySpecException e) {
      throw new GeneralSecurityException("the certificate needs an " + algorithm + " key", e);
    }
  }

  private static PKCS8EncodedKeySpec encodedKey(
      String pem, String password, X509Certificate certificate)
      throws IOException, GeneralSecurityException {
    List<byte[]> plain = blocks(pem, "PRIVATE KEY");
    if (!plain.isEmpty()) {
      return new PKCS8EncodedKeySpec(plain.get(0));
    }
    List<byte[]> traditional = blocks(pem, "(?:RSA|EC) PRIVATE KEY");
    if (!traditional.isEmpty()) {
      return wrap(traditional.get(0), certificate);
    }
    List<byte[]> encrypted = blocks(pem, "ENCRYPTED PRIVATE KEY");
    if (!encrypted.isEmpty()) {
      return decrypt(envelope(encrypted.get(0)), password);
    }
    throw new GeneralSecurityException(
        pem.contains(" PRIVATE KEY-----") ? UNREADABLE : "it holds no private key in PEM form");
  }

  /**
   * Java reads only PKCS#8, which is a PKCS#1 or SEC 1 key after a version and an algorithm. The
   * algorithm, with its curve, is the first element of the certificate's public key.
   */
  private static PKCS8EncodedKeySpec wrap(byte[] key, X509Certificate certificate) {
    byte[] publicKey = certificate.getPublicKey().getEncoded();
    int start = 2 + Math.max(0, Byte.toUnsignedInt(publicKey[1]) - LONG_LENGTH);
    int end = start + 2 + Byte.toUnsignedInt(publicKey[start + 1]);
    byte[] algorithm = Arrays.copyOfRange(publicKey, start, end);
    return new PKCS8EncodedKeySpec(
        der(SEQUENCE, der(INTEGER, new byte[] {0}), algorithm, der(OCTET_STRING, key)));
  }

  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(LONG_LENGTH + 2);
      out.write(length >> 8);
    } else if (length >= LONG_LENGTH) {
      out.write(LONG_LENGTH + 1);
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static EncryptedPrivateKeyInfo envelope(byte[] der) throws IOException {
    try {
      return new EncryptedPrivateKeyInfo(der);
    } catch (IOException e) {
      // Such as the triple DES that "openssl req" chooses.
      throw new IOException(UNREADABLE, e);
    }
  }

  private static PKCS8EncodedKeySpec decrypt(EncryptedPrivateKeyInfo key, String password)
      throws GeneralSecurityException {
    // Java 17 names only the scheme, PBES2, and leaves the cipher's name to the parameters.
    String algorithm =
        key.getAlgName().equals("PBES2") ? key.getAlgParameters().toString() : key.getAlgName();
    Cipher cipher = Cipher.getInstance(algorithm);
    try {
      cipher.init(
          Cipher.DECRYPT_MODE,
          SecretKeyFactory.getInstance(algorithm)
              .generateSecret(new PBEKeySpec(password.toCharArray())),
          key.getAlgParameters());
      return key.getKeySpec(cipher);
    } catch (InvalidKeySpecException e) {
      throw new GeneralSecurityException("the key is encrypted, and tls-password does not fit", e);
    }
  }
}
