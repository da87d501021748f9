package io.warren.broker.security;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.session.Access;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks logins against the {@link Users}.
 *
 * <p>The verdict on each pair of stored hash and password is remembered. So only the first login of
 * a pool or an HTTP client pays for the slow hash, and an application that keeps retrying a stale
 * password counts as one guess and locks nobody out. A guess is charged before it is checked, so
 * that guessing in parallel gains nothing.
 */
public final class Logins implements Authenticator {
  private static final System.Logger LOG = System.getLogger(Logins.class.getName());
  private static final int REMEMBERED_VERDICTS = 4096;
  private static final int MAX_NAME_LENGTH = 255;

  private final Users users;
  private final Executor hashing;
  private final Throttle<Guesser> byUser;
  private final Throttle<String> byNetwork;
  private final Map<String, CompletableFuture<Boolean>> verdicts =
      new RecentMap<>(REMEMBERED_VERDICTS);
  private @Nullable String pepper;

  private record Guesser(String network, String user) {}

  /** Slow hashes run on {@code hashing}, which may reject them when it has too many. */
  public Logins(Users users, Executor hashing, LongSupplier nanoTime) {
    this.users = users;
    this.hashing = hashing;
    this.byUser = new Throttle<>(10, Duration.ofSeconds(5), nanoTime);
    this.byNetwork = new Throttle<>(100, Duration.ofSeconds(1), nanoTime);
  }

  @Override
  public CompletionStage<Access> logIn(String user, String password, InetAddress peer) {
    if (isRemoteGuest(user, peer)) {
      return refuseRemoteGuest();
    }
    if (user.length() > MAX_NAME_LENGTH) {
      return refuseCredentials();
    }
    return verdict(user, password, peer)
        .thenCompose(right -> right ? admit(user) : refuseCredentials());
  }

  @Override
  public CompletionStage<Access> logInCertified(String user, InetAddress peer) {
    if (isRemoteGuest(user, peer)) {
      return refuseRemoteGuest();
    }
    return users.find(user) == null
        ? refuse("the client certificate names '" + user + "', who is not a user")
        : admit(user);
  }

  private synchronized CompletionStage<Boolean> verdict(
      String user, String password, InetAddress peer) {
    Guesser guesser = new Guesser(networkOf(peer), user);
    long delay = Math.max(byUser.delay(guesser), byNetwork.delay(guesser.network()));
    if (delay > 0) {
      long seconds = TimeUnit.NANOSECONDS.toSeconds(delay - 1) + 1;
      return refuse("too many failed logins; try again in " + seconds + " s");
    }
    PasswordHash stored = storedHash(guesser.user());
    String fingerprint = fingerprint(guesser.user(), stored.base64(), password);
    CompletableFuture<Boolean> verdict = verdicts.get(fingerprint);
    if (verdict == null) {
      try {
        verdict =
            CompletableFuture.supplyAsync(
                () -> stored.matches(password), stored.isSlow() ? hashing : Runnable::run);
      } catch (RejectedExecutionException e) {
        return refuse("too many logins are waiting; try again shortly");
      }
      byUser.charge(guesser);
      byNetwork.charge(guesser.network());
      verdict = verdict.thenApply(right -> settle(right, guesser, peer));
      verdicts.put(fingerprint, verdict);
    }
    // The password may have been changed while the old one was being checked.
    return verdict.thenApply(right -> right && stored.equals(storedHash(guesser.user())));
  }

  private synchronized boolean settle(boolean right, Guesser guesser, InetAddress peer) {
    if (right) {
      byUser.refund(guesser);
      byNetwork.refund(guesser.network());
    } else {
      // An unknown name may be a password that was typed in the wrong place.
      String who =
          users.find(guesser.user()) == null ? "an unknown user" : "'" + guesser.user() + "'";
      LOG.log(Level.WARNING, "Failed login from " + peer.getHostAddress() + " as " + who);
    }
    return right;
  }

  private PasswordHash storedHash(String name) {
    User user = users.find(name);
    return user == null || user.password().base64().isEmpty()
        ? PasswordHash.decoy()
        : user.password();
  }

  /** Stands for a login in memory, so that no password is kept. */
  private String fingerprint(String user, String storedHash, String password) {
    if (pepper == null) {
      pepper = UUID.randomUUID().toString();
    }
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : new String[] {pepper, user, storedHash, password}) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(part.length()).array());
        digest.update(part.getBytes(UTF_8));
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  /** An IPv4 address, or the /64 of an IPv6 address, all of which one host can use. */
  private static String networkOf(InetAddress peer) {
    byte[] address = peer.getAddress();
    return HexFormat.of().formatHex(address, 0, Math.min(8, address.length));
  }

  private static boolean isRemoteGuest(String user, InetAddress peer) {
    return user.equals(User.GUEST) && !peer.isLoopbackAddress();
  }

  private CompletionStage<Access> admit(String user) {
    return CompletableFuture.completedStage(users.accessOf(user));
  }

  private static CompletionStage<Access> refuseRemoteGuest() {
    return refuse("user 'guest' can only connect via localhost");
  }

  private static CompletionStage<Access> refuseCredentials() {
    return refuse("wrong user name or password");
  }

  private static <T> CompletionStage<T> refuse(String reason) {
    return CompletableFuture.failedStage(ACCESS_REFUSED.because(reason));
  }
}
