package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.error.BrokerException;
import io.warren.broker.session.Access;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Clients in the broker's process, as the adapter's are, have no AMQP connection to close. */
class EvictionTest extends BrokerPerTest {
  private CompletableFuture<BrokerException> join(String user) {
    api.addUser(user, "");
    api.grant(user, "%2F", "", "", ".*");
    Access access =
        broker
            .authenticator()
            .logIn(user, user, InetAddress.getLoopbackAddress())
            .toCompletableFuture()
            .join();
    CompletableFuture<BrokerException> evicted = new CompletableFuture<>();
    CompletableFuture.runAsync(
            () -> broker.gateway().connect("/", access, evicted::complete),
            broker.gateway().executor())
        .join();
    return evicted;
  }

  @Test
  void aClientGoesWithItsUserOrItsPermissions() {
    var deleted = join("deleted");
    var revoked = join("revoked");

    api.ok("DELETE /api/users/deleted", "");
    assertThat(deleted)
        .isCompletedWithValueMatching(cause -> cause.reason().contains("was deleted"));
    assertThat(revoked).isNotDone();

    api.ok("DELETE /api/permissions/%2F/revoked", "");
    assertThat(revoked).isCompletedWithValueMatching(cause -> cause.reason().contains("withdrawn"));
  }
}
