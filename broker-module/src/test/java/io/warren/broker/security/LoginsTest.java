package io.warren.broker.security;

import static io.warren.broker.session.Access.Permission.CONFIGURE;
import static io.warren.broker.session.Access.Permission.READ;
import static io.warren.broker.session.Access.Permission.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.NetUtil;
import io.warren.broker.session.Access;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginsTest {
  private static final InetAddress LOCAL = InetAddress.getLoopbackAddress();
  private static final InetAddress REMOTE = address("192.0.2.1");
  private static final PasswordHash SLOW = PasswordHash.of("right");
  private static final String WRONG = "wrong user name or password";

  private final Users users = new Users();
  private final List<Runnable> hashing = new ArrayList<>();
  private long now = Long.MAX_VALUE - 1000;
  private final Logins logins = new Logins(users, hashing::add, () -> now);

  private static InetAddress address(String literal) {
    return NetUtil.createInetAddressFromIpAddressString(literal);
  }

  private void add(String name, PasswordHash password) {
    users.put(new User(name, password, List.of(), Map.of("/", Permissions.of("^own", ".*", ""))));
  }

  private static String outcome(CompletionStage<Access> login) {
    return login
        .handle((access, refusal) -> refusal == null ? "in" : refusal.getMessage())
        .toCompletableFuture()
        .getNow("waiting");
  }

  private String logIn(String user, String password, InetAddress peer) {
    return outcome(logins.logIn(user, password, peer));
  }

  @Test
  void guestLogsInOnlyOverLoopback() {
    add("guest", PasswordHash.ofWellKnown("guest"));

    assertThat(logIn("guest", "guest", LOCAL)).isEqualTo("in");
    assertThat(logIn("guest", "guest", REMOTE)).contains("only connect via localhost");
    assertThat(outcome(logins.logInCertified("guest", REMOTE))).contains("via localhost");
  }

  @Test
  void aWholePoolSharesOneSlowCheckOffTheCallersThread() {
    add("app", SLOW);

    List<CompletionStage<Access>> pool =
        IntStream.range(0, 200).mapToObj(i -> logins.logIn("app", "right", REMOTE)).toList();

    assertThat(pool).allMatch(login -> outcome(login).equals("waiting"));
    assertThat(hashing).hasSize(1);
    hashing.remove(0).run();
    assertThat(pool).allMatch(login -> outcome(login).equals("in"));
    assertThat(logIn("app", "right", REMOTE)).isEqualTo("in");
  }

  @Test
  void anUnknownUserCostsAsMuchAndHearsTheSame() {
    CompletionStage<Access> login = logins.logIn("nobody", "x", REMOTE);

    assertThat(outcome(login)).isEqualTo("waiting");
    hashing.remove(0).run();
    assertThat(outcome(login)).endsWith(WRONG);
  }

  @Test
  void guessingIsThrottledForThatUserAndAddressOnly() {
    add("app", PasswordHash.ofWellKnown("right"));
    add("other", PasswordHash.ofWellKnown("right"));
    for (int i = 0; i < 10; i++) {
      assertThat(logIn("app", "guess" + i, REMOTE)).endsWith(WRONG);
    }

    assertThat(logIn("app", "right", REMOTE)).endsWith("too many failed logins; try again in 5 s");
    assertThat(logIn("app", "right", address("192.0.2.2"))).isEqualTo("in");
    assertThat(logIn("other", "right", REMOTE)).isEqualTo("in");
    now += Duration.ofSeconds(5).toNanos();
    assertThat(logIn("app", "right", REMOTE)).isEqualTo("in");
  }

  @Test
  void guessesInParallelAreChargedBeforeTheyAreChecked() {
    add("app", SLOW);

    IntStream.range(0, 50).forEach(i -> logins.logIn("app", "guess" + i, REMOTE));

    assertThat(hashing).hasSize(10);
  }

  @Test
  void oneNetworkCannotTryEveryUser() {
    IntStream.range(0, 300).forEach(i -> logins.logIn("u" + i, "x", address("2001:db8::" + i)));

    assertThat(hashing).hasSize(100);
  }

  @Test
  void retryingOneStalePasswordLocksNobodyOut() {
    add("app", PasswordHash.ofWellKnown("right"));
    for (int i = 0; i < 500; i++) {
      assertThat(logIn("app", "stale", REMOTE)).endsWith(WRONG);
    }

    assertThat(logIn("app", "right", REMOTE)).isEqualTo("in");
  }

  @Test
  void aChangedPasswordStopsWorkingEvenDuringItsCheck() {
    add("app", SLOW);
    CompletionStage<Access> login = logins.logIn("app", "right", REMOTE);

    add("app", PasswordHash.ofWellKnown("new"));
    hashing.remove(0).run();

    assertThat(outcome(login)).endsWith(WRONG);
    assertThat(logIn("app", "right", REMOTE)).endsWith(WRONG);
    assertThat(logIn("app", "new", REMOTE)).isEqualTo("in");
  }

  @Test
  void accessFollowsThePermissionsAsTheyChange() {
    add("app", PasswordHash.NONE);
    CompletableFuture<Access> login = logins.logInCertified("app", REMOTE).toCompletableFuture();
    Access access = login.join();

    assertThat(access.allows(CONFIGURE, "/", "own.queue")).isTrue();
    assertThat(access.allows(CONFIGURE, "/", "other")).isFalse();
    assertThat(access.allows(WRITE, "/", "other")).isTrue();
    assertThat(access.allows(READ, "/", "own.queue")).isFalse();
    assertThat(access.mayEnter("elsewhere")).isFalse();
    assertThat(access.mayImpersonate()).isFalse();

    users.remove("app");
    assertThat(access.allows(WRITE, "/", "other")).isFalse();
    assertThat(access.mayEnter("/")).isFalse();
  }
}
