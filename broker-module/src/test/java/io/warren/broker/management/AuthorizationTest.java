package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.warren.broker.management.api.ManagementApi;
import io.warren.broker.management.http.Route;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every operation against every kind of user. */
class AuthorizationTest extends BrokerPerTest {
  /**
   * Who is let through, and the request. The users are: a wrong password (x); no tag (n); the tag
   * management with no access to the virtual host (o), with access and no permission (e), with
   * configure (c), write (w) or read (r) alone, or with all three (m); policymaker (p), monitoring
   * (v) and administrator (a) with all three; and an administrator with no access (s).
   */
  private static final String TABLE =
      """
      oecwrmpvas GET /api/overview
      oecwrmpvas GET /api/whoami
      oecwrmpvas GET /api/cluster-name
      oecwrmpvas GET /api/extensions
      oecwrmpvas GET /api/health/checks/alarms
      oecwrmpvas GET /api/health/checks/port-listener/1
      oecwrmpvas GET /api/health/checks/protocol-listener/amqp
      oecwrmpvas GET /api/health/checks/certificate-expiration/1/days
      oecwrmpvas GET /api/health/checks/metadata-store/initialized
      oecwrmpvas GET /api/healthchecks/node
      oecwrmpvas GET /api/version
      .......vas GET /api/nodes
      .......vas GET /api/nodes/n
      .......vas GET /metrics
      .......vas GET /metrics/per-object
      .ecwrmpva. GET /api/aliveness-test/v
      oecwrmpvas GET /api/vhosts
      ........as GET /api/vhosts/v
      ........as PUT /api/vhosts/other
      ........as DELETE /api/vhosts/other
      ........as GET /api/vhosts/v/permissions
      ........as GET /api/users
      ........as GET /api/users/without-permissions
      ........as POST /api/users/bulk-delete {'users':['other']}
      ........as GET /api/users/other
      ........as PUT /api/users/other {'tags':''}
      ........as GET /api/users/other/permissions
      ........as GET /api/permissions
      ........as PUT /api/permissions/v/other {'configure':'','write':'','read':''}
      ........as GET /api/permissions/v/other
      ........as DELETE /api/permissions/v/other
      ........as DELETE /api/users/other
      oecwrmpvas GET /api/policies
      .ecwrmpvas GET /api/policies/v
      ......p.as PUT /api/policies/v/p {'pattern':'^z','definition':{'expires':1}}
      ......p.as GET /api/policies/v/p
      ......p.as DELETE /api/policies/v/p
      oecwrmpvas GET /api/queues
      oecwrmpvas GET /api/queues/detailed
      .ecwrmpva. GET /api/queues/v
      .ecwrmpva. GET /api/queues/v/q
      ..c..mpva. PUT /api/queues/v/new
      ..c..mpva. DELETE /api/queues/v/q
      ....rmpva. DELETE /api/queues/v/q/contents
      ....rmpva. POST /api/queues/v/q/get {'count':1,'ackmode':'ack_requeue_true'}
      ....rmpva. GET /api/queues/v/q/messages
      ....rmpva. POST /api/queues/v/q/discard {'ids':[]}
      .....mpva. POST /api/queues/v/q/move {'destination':'q2'}
      .....mpva. POST /api/queues/v/q/replay
      ..c..mpva. PUT /api/queues/v/q/pause
      ..c..mpva. DELETE /api/queues/v/q/pause
      .ecwrmpva. GET /api/queues/v/q/bindings
      oecwrmpvas GET /api/exchanges
      .ecwrmpva. GET /api/exchanges/v
      .ecwrmpva. GET /api/exchanges/v/x
      ..c..mpva. PUT /api/exchanges/v/new {'type':'topic'}
      ..c..mpva. DELETE /api/exchanges/v/x
      ...w.mpva. POST /api/exchanges/v/x/publish {'routing_key':'','payload':''}
      ...w.mpva. POST /api/exchanges/v/x/publish-batch {'routing_key':'','payloads':['']}
      .ecwrmpva. POST /api/exchanges/v/x/route {'routing_key':''}
      .ecwrmpva. GET /api/exchanges/v/x/bindings/source
      .ecwrmpva. GET /api/exchanges/v/x/bindings/destination
      oecwrmpvas GET /api/bindings
      .ecwrmpva. GET /api/bindings/v
      .ecwrmpva. GET /api/bindings/v/e/x/q/q
      .ecwrmpva. GET /api/bindings/v/e/x/q/q/k
      .....mpva. POST /api/bindings/v/e/x/q/q
      .....mpva. DELETE /api/bindings/v/e/x/q/q/k
      oecwrmpvas GET /api/consumers
      .ecwrmpvas GET /api/consumers/v
      oecwrmpvas GET /api/connections
      oecwrmpvas GET /api/channels
      .ecwrmpvas GET /api/vhosts/v/connections
      .ecwrmpvas GET /api/vhosts/v/channels
      .......vas GET /api/connections/username/guest
      .......vas GET /api/connections/CONNECTION
      .......vas GET /api/connections/CONNECTION/channels
      .......vas GET /api/channels/CONNECTION%20(1)
      ........as DELETE /api/connections/CONNECTION
      ........as DELETE /api/connections/username/guest
      .......vas GET /api/transactions
      ........as POST /api/transactions/1:aa:bb/commit
      ........as POST /api/transactions/1:aa:bb/rollback
      ........as DELETE /api/transactions/1:aa:bb
      ........as GET /api/definitions
      ........as GET /api/definitions/v
      ........as POST /api/definitions {'queues':[]}
      ........as POST /api/definitions/v {'queues':[]}
      ........as POST /api/backup {}
      oecwrmpvas GET /api/parameters
      oecwrmpvas GET /api/operator-policies
      oecwrmpvas GET /api/topic-permissions
      oecwrmpvas GET /api/vhost-limits
      oecwrmpvas GET /api/vhost-limits/v
      oecwrmpvas GET /api/user-limits
      oecwrmpvas GET /api/user-limits/other
      oecwrmpvas GET /api/feature-flags
      oecwrmpvas GET /api/deprecated-features
      oecwrmpvas GET /api/deprecated-features/used
      oecwrmpvas GET /api/global-parameters
      oecwrmpvas GET /api/parameters/shovel
      oecwrmpvas GET /api/operator-policies/v
      oecwrmpvas GET /api/users/other/topic-permissions
      oecwrmpvas GET /api/vhosts/v/topic-permissions
      """;

  private static final String FIXTURE =
      "{'queues':[{'name':'q'},{'name':'q2'}],'exchanges':[{'name':'x','type':'direct'}],"
          + "'bindings':[{'source':'x','destination':'q','routing_key':'k'}]}";

  private final Map<String, Api> users = new LinkedHashMap<>();

  @BeforeEach
  void addUsers() {
    api.ok("PUT /api/vhosts/v", "");
    users.put("x", new Api(broker, "a", "wrong"));
    add("n", "", ".*", ".*", ".*");
    users.put("o", api.addUser("o", "management"));
    add("e", "management", "", "", "");
    add("c", "management", ".*", "", "");
    add("w", "management", "", ".*", "");
    add("r", "management", "", "", ".*");
    add("m", "management", ".*", ".*", ".*");
    add("p", "policymaker", ".*", ".*", ".*");
    add("v", "monitoring", ".*", ".*", ".*");
    add("a", "administrator", ".*", ".*", ".*");
    users.put("s", api.addUser("s", "administrator"));
  }

  private void add(String name, String tags, String configure, String write, String read) {
    users.put(name, api.addUser(name, tags));
    api.grant(name, "v", configure, write, read);
  }

  private static Connection connect(Api user) throws Exception {
    var factory = user.amqp();
    factory.setVirtualHost("v");
    return factory.newConnection();
  }

  @Test
  void eachOperationAdmitsExactlyItsUsers() throws Exception {
    api.ok("POST /api/definitions/v", FIXTURE);
    SoftAssertions softly = new SoftAssertions();
    Connection connection = connect(api);
    connection.createChannel();
    String name = api.get("/api/connections").get(0).get("name").asText();
    for (String row : TABLE.lines().toList()) {
      String[] cells = row.split(" ", 4);
      String line =
          cells[1] + " " + cells[2].replace("CONNECTION", name.replace(" -> ", "%20-%3E%20"));
      StringBuilder admitted = new StringBuilder();
      users.forEach(
          (letter, user) -> {
            int status = user.send(line, cells.length > 3 ? cells[3] : "").status();
            softly.assertThat(status).as(line).isNotIn(403, 405, 500);
            if (status == 204 && cells[1].equals("DELETE")) {
              api.ok("POST /api/definitions/v", FIXTURE);
            }
            admitted.append(status == 401 ? "." : letter);
          });
      softly.assertThat(admitted.toString()).as(line).isEqualTo(".." + cells[0]);
    }
    connection.abort();
    softly.assertAll();
  }

  @Test
  void theTableCoversEveryRouteWithData() {
    List<String> tried =
        TABLE.lines().map(row -> row.split(" ", 4)).map(c -> c[1] + " " + c[2]).toList();

    for (Route route : ManagementApi.routes(broker.management()).list()) {
      String pattern = route.toString().replaceAll("\\{\\w+}", "[^/]+");
      if (route.role() != null) {
        assertThat(tried).as(pattern).anyMatch(line -> line.matches(pattern));
      } else {
        assertThat(route.toString()).isIn("GET /", "GET /{file}", "GET /{folder}/{file}");
      }
    }
  }

  @Test
  void listsShowNothingOfOtherVirtualHosts() throws Exception {
    api.ok("POST /api/definitions/v", FIXTURE);
    api.ok("PUT /api/policies/v/p", "{'pattern':'z','definition':{'expires':1}}");
    try (Connection connection = connect(users.get("m"))) {
      connection.createChannel().basicConsume("q", (tag, delivery) -> {}, tag -> {});

      Stream.of(
              "vhosts",
              "queues",
              "exchanges",
              "bindings",
              "consumers",
              "policies",
              "connections",
              "channels")
          .forEach(
              list -> {
                assertThat(users.get("m").get("/api/" + list)).as(list).isNotEmpty();
                assertThat(users.get("o").get("/api/" + list)).as(list).isEmpty();
              });
      assertThat(users.get("e").get("/api/connections")).isEmpty();
      assertThat(users.get("s").get("/api/consumers")).hasSize(1);
      assertThat(users.get("o").get("/api/overview").at("/object_totals/queues").asInt()).isZero();
    }
  }

  @Test
  void usersWithoutPermissionsCanBeListedAndDeletedTogether() {
    String idle = "/api/users/without-permissions";
    assertThat(api.get(idle).findValuesAsText("name")).containsExactly("o", "s");

    api.ok("POST /api/users/bulk-delete", "{'users':['o','nobody','s']}");

    assertThat(api.get(idle)).isEmpty();
  }

  @Test
  void aRevocationReachesOpenConnections() throws Exception {
    api.ok("POST /api/definitions/v", FIXTURE);
    Connection narrowed = connect(users.get("m"));
    Connection deleted = connect(users.get("n"));
    Channel channel = narrowed.createChannel();
    channel.queuePurge("q");

    api.grant("m", "v", ".*", ".*", "^other$");
    assertThatThrownBy(() -> channel.queuePurge("q"))
        .rootCause()
        .hasMessageContaining("ACCESS_REFUSED");

    api.ok("DELETE /api/permissions/v/m", "");
    api.ok("DELETE /api/users/n", "");
    await().atMost(Duration.ofMinutes(1)).until(() -> !narrowed.isOpen() && !deleted.isOpen());
    assertThatThrownBy(() -> connect(users.get("n"))).hasMessageContaining("ACCESS_REFUSED");
  }
}
