package io.warren.broker.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.broker.security.PasswordHash.Algorithm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordHashTest {
  /** Computed with Python's hashlib. */
  @ParameterizedTest
  @CsvSource({
    "RABBIT_SHA256, kI3GCgqmhc9wHvBVd+6kTUJkn2U3Jc4L9qMqTQUcVlh9RVCU",
    "RABBIT_SHA512, kI3GCuZu1lVI2WmvMZAP0WrpmTQQk2fteMA4uX53XLYsXKW24i4FKTLjNjM3H0mPVMu1lCDrJwdgbp/BjcaA6X3XxvI=",
    "RABBIT_MD5, kI3GCqF3pqS4KIdh4fTZd36uQIA=",
    "PBKDF2, AAECAwQFBgcICQoLDA0ODyR7CxMTgVvbu/SpiCK7HMPPOCWg5FpBA2aqPgQKnZ2fvXqiS/6voEz/poB5SHUY2miDLGO9+js2mW86vnU13jo="
  })
  void checksHashesMadeElsewhere(Algorithm algorithm, String base64) {
    PasswordHash hash = new PasswordHash(algorithm, base64);

    assertThat(hash.matches("sécret")).isTrue();
    assertThat(hash.matches("secret")).isFalse();
    assertThat(hash.toString()).doesNotContain(base64);
  }

  @Test
  void newPasswordsGetTheSlowHashAndTheirOwnSalt() {
    PasswordHash hash = PasswordHash.of("same");

    assertThat(hash.algorithm()).isEqualTo(Algorithm.PBKDF2);
    assertThat(hash).isNotEqualTo(PasswordHash.of("same"));
  }

  @Test
  void anEmptyPasswordNeverLogsIn() {
    assertThat(PasswordHash.of("").matches("")).isFalse();
    assertThat(PasswordHash.ofWellKnown("").matches("")).isFalse();
  }

  @Test
  void refusesAHashOfTheWrongLength() {
    assertThatThrownBy(() -> new PasswordHash(Algorithm.RABBIT_SHA256, "c2hvcnQ="))
        .hasMessage("a password hash of rabbit_password_hashing_sha256 is 36 bytes in Base64");
  }
}
