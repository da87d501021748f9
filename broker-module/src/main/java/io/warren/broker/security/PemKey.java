package io.warren.broker.security;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Reads PEM text. Netty can too, but keeps the key to itself, so it could not be checked. */
final class PemKey {
  private PemKey() {}

  /** The content of every block with this label. */
  static List<byte[]> blocks(String pem, String label) {
    return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
        .matcher(pem)
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }

  static PrivateKey read(String pem, String password, X509Certificate certificate)
      throws IOException, GeneralSecurityException {
    PKCS8EncodedKeySpec encoded = encodedKey(pem, password);
    String algorithm = certificate.getPublicKey().getAlgorithm();
    try {
      return KeyFactory.getInstance(algorithm).generatePrivate(encoded);
    } catch (InvalidKeySpecException e) {
      throw new GeneralSecurityException("the certificate needs an " + algorithm + " key", e);
    }
  }

  private static PKCS8EncodedKeySpec encodedKey(String pem, String password)
      throws IOException, GeneralSecurityException {
    List<byte[]> plain = blocks(pem, "PRIVATE KEY");
    if (!plain.isEmpty()) {
      return new PKCS8EncodedKeySpec(plain.get(0));
    }
    List<byte[]> encrypted = blocks(pem, "ENCRYPTED PRIVATE KEY");
    if (!encrypted.isEmpty()) {
      return decrypt(envelope(encrypted.get(0)), password);
    }
    throw new GeneralSecurityException(
        pem.contains(" PRIVATE KEY-----")
            ? "the key is not in PKCS#8 form; convert it with: openssl pkey -in OLD -out NEW"
            : "it holds no private key in PEM form");
  }

  private static EncryptedPrivateKeyInfo envelope(byte[] der) throws IOException {
    try {
      return new EncryptedPrivateKeyInfo(der);
    } catch (IOException e) {
      // Such as the triple DES that "openssl req" chooses.
      throw new IOException(
          "Java cannot decrypt this key; convert it with: openssl pkey -aes256 -in OLD -out NEW",
          e);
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
