package io.warren.broker.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * A stored password, in the form of a definitions file.
 *
 * @param base64 the salt followed by the digest; empty for a user who has no password
 */
public record PasswordHash(Algorithm algorithm, String base64) {

  /** Matches no password. Its user can still log in with a certificate. */
  public static final PasswordHash NONE = new PasswordHash(Algorithm.RABBIT_SHA256, "");

  /** OWASP's figure for PBKDF2 with SHA-512. Another figure needs another algorithm name. */
  private static final int ITERATIONS = 210_000;

  /** Warren's slow hash, and the quick ones that RabbitMQ exports. */
  public enum Algorithm {
    PBKDF2("warren_password_hashing_pbkdf2_sha512", "PBKDF2WithHmacSHA512", 16, 64),
    RABBIT_SHA256("rabbit_password_hashing_sha256", "SHA-256", 4, 32),
    RABBIT_SHA512("rabbit_password_hashing_sha512", "SHA-512", 4, 64),
    RABBIT_MD5("rabbit_password_hashing_md5", "MD5", 4, 16);

    private final String label;
    private final String javaName;
    private final int saltBytes;
    private final int digestBytes;

    Algorithm(String label, String javaName, int saltBytes, int digestBytes) {
      this.label = label;
      this.javaName = javaName;
      this.saltBytes = saltBytes;
      this.digestBytes = digestBytes;
    }

    /** The value of {@code hashing_algorithm}. */
    public String label() {
      return label;
    }

    public static Algorithm labelled(String label) {
      return Arrays.stream(values())
          .filter(algorithm -> algorithm.label.equals(label))
          .findFirst()
          .orElseThrow(
              () -> new IllegalArgumentException("unknown hashing algorithm '" + label + "'"));
    }

    private byte[] saltAndDigest(byte[] salt, String password) {
      ByteBuffer result = ByteBuffer.allocate(saltBytes + digestBytes).put(salt);
      try {
        if (this == PBKDF2) {
          PBEKeySpec key =
              new PBEKeySpec(password.toCharArray(), salt, ITERATIONS, 8 * digestBytes);
          result.put(SecretKeyFactory.getInstance(javaName).generateSecret(key).getEncoded());
        } else {
          MessageDigest digest = MessageDigest.getInstance(javaName);
          digest.update(salt);
          result.put(digest.digest(password.getBytes(UTF_8)));
        }
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("this Java runtime lacks " + javaName, e);
      }
      return result.array();
    }
  }

  public PasswordHash {
    int length = algorithm.saltBytes + algorithm.digestBytes;
    if (!base64.isEmpty() && decodedLength(base64) != length) {
      throw new IllegalArgumentException(
          "a password hash of %s is %d bytes in Base64".formatted(algorithm.label, length));
    }
  }

  private static int decodedLength(String base64) {
    try {
      return Base64.getDecoder().decode(base64).length;
    } catch (IllegalArgumentException notBase64) {
      return -1;
    }
  }

  /** Hashes a new password, which is slow on purpose. An empty one gives {@link #NONE}. */
  public static PasswordHash of(String password) {
    if (password.isEmpty()) {
      return NONE;
    }
    byte[] salt = new byte[Algorithm.PBKDF2.saltBytes];
    new SecureRandom().nextBytes(salt);
    return of(Algorithm.PBKDF2, salt, password);
  }

  /** A quick hash, for a password that is no secret. */
  public static PasswordHash ofWellKnown(String password) {
    return of(Algorithm.RABBIT_SHA256, new byte[Algorithm.RABBIT_SHA256.saltBytes], password);
  }

  /** Takes as long to check as a real password, so that timing does not reveal who has one. */
  static PasswordHash decoy() {
    byte[] zeros = new byte[Algorithm.PBKDF2.saltBytes + Algorithm.PBKDF2.digestBytes];
    return new PasswordHash(Algorithm.PBKDF2, Base64.getEncoder().encodeToString(zeros));
  }

  private static PasswordHash of(Algorithm algorithm, byte[] salt, String password) {
    byte[] hash = algorithm.saltAndDigest(salt, password);
    return new PasswordHash(algorithm, Base64.getEncoder().encodeToString(hash));
  }

  boolean isSlow() {
    return algorithm == Algorithm.PBKDF2;
  }

  boolean matches(String password) {
    if (base64.isEmpty() || password.isEmpty()) {
      return false;
    }
    byte[] stored = Base64.getDecoder().decode(base64);
    byte[] salt = Arrays.copyOf(stored, algorithm.saltBytes);
    return MessageDigest.isEqual(stored, algorithm.saltAndDigest(salt, password));
  }

  /** Leaves out the hash, which is a secret too. */
  @Override
  public String toString() {
    return algorithm.label;
  }
}
