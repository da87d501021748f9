package io.warren.broker.security;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;

import io.warren.broker.session.Access;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Checks credentials. It may be called on any thread, and never blocks the caller. */
public interface Authenticator {
  /**
   * Completes, on any thread, with what the user may do, or exceptionally with an {@code
   * ACCESS_REFUSED} {@link io.warren.broker.error.BrokerException}.
   */
  CompletionStage<Access> logIn(String user, String password, InetAddress peer);

  /** Like {@link #logIn}, for the user whom a verified client certificate names. */
  default CompletionStage<Access> logInCertified(String user, InetAddress peer) {
    return CompletableFuture.failedStage(ACCESS_REFUSED.because("certificates are not accepted"));
  }
}
