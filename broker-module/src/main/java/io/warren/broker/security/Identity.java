package io.warren.broker.security;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;

/** A private key with its chain of certificates, its own first. */
record Identity(PrivateKey key, List<X509Certificate> chain) {

  /** Checks that the two belong together: a mismatch would otherwise show only at the clients. */
  static Identity of(PrivateKey key, List<? extends Certificate> chain)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(chain.get(0).getPublicKey());
    if (!verifies(signature, signed)) {
      throw new GeneralSecurityException("the key does not belong to the first certificate");
    }
    return new Identity(key, chain.stream().map(X509Certificate.class::cast).toList());
  }

  private static boolean verifies(Signature signature, byte[] signed) {
    try {
      return signature.verify(signed);
    } catch (SignatureException ofAnotherLength) {
      return false;
    }
  }

  @Override
  public String toString() {
    return chain.get(0).getSubjectX500Principal().getName();
  }
}
