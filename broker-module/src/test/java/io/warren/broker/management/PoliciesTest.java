package io.warren.broker.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoliciesTest extends BrokerPerTest {
  private static final String TO_DEAD =
      "'dead-letter-exchange':'','dead-letter-routing-key':'dead'";

  private void policy(String name, int priority, String definition) {
    api.ok(
        "PUT /api/policies/%2F/" + name,
        "{'pattern':'^work$','priority':" + priority + ",'definition':{" + definition + "}}");
  }

  private void awaitMessages(String queue, String... bodies) {
    await().atMost(Duration.ofMinutes(1)).until(() -> api.browse(queue), List.of(bodies)::equals);
  }

  @Test
  void aLimitTrimsALiveQueueUntilThePolicyGoes() {
    api.declare("work", "{}");
    api.declare("dead", "{}");
    api.publish("work", "1", "2", "3");

    policy("short", 0, "'max-length':1," + TO_DEAD);
    awaitMessages("dead", "1", "2");
    api.declare("work", "{}");

    api.ok("DELETE /api/policies/%2F/short", "");
    api.publish("work", "4");
    assertThat(api.browse("work")).containsExactly("3", "4");
  }

  @Test
  void aTimeToLiveAppliesToAQueueDeclaredLater() {
    policy("brief", 0, "'message-ttl':1," + TO_DEAD);
    api.declare("work", "{}");
    api.declare("dead", "{}");

    api.publish("work", "old");

    awaitMessages("dead", "old");
  }

  @Test
  void aTimeToLiveSparesMessagesThatWereThereBeforeAsInRabbitMq() {
    api.declare("work", "{}");
    api.declare("dead", "{}");
    api.publish("work", "before");

    policy("brief", 0, "'message-ttl':1," + TO_DEAD);
    api.publish("work", "after");

    awaitMessages("dead", "after");
    assertThat(api.browse("work")).containsExactly("before");
  }

  @Test
  void aDeliveryLimitDeadLetters() throws Exception {
    api.declare("work", "{}");
    api.declare("dead", "{}");
    api.publish("work", "poison");
    policy("limited", 0, "'delivery-limit':1," + TO_DEAD);

    try (Connection connection = api.amqp().newConnection()) {
      Channel channel = connection.createChannel();
      channel.basicConsume(
          "work",
          (tag, delivery) -> channel.basicReject(delivery.getEnvelope().getDeliveryTag(), true),
          tag -> {});
      awaitMessages("dead", "poison");
    }
  }

  @Test
  void theHighestPriorityAloneAppliesAndTheLowerLimitCounts() {
    api.declare("work", "{'x-max-length':5,'x-message-ttl':90000,'x-overflow':'reject-publish'}");

    policy("low", 1, "'expires':99000");
    policy("high", 2, "'max-length':9,'message-ttl':60000,'overflow':'drop-head'");

    assertThat(api.get("/api/queues/%2F/work?columns=policy,effective_arguments"))
        .isEqualTo(
            Api.json(
                "{'policy':'high','effective_arguments':"
                    + "{'x-max-length':5,'x-message-ttl':60000,'x-overflow':'reject-publish'}}"));
  }

  @Test
  void givesALiveExchangeAnAlternate() {
    api.ok("PUT /api/exchanges/%2F/work", "{'type':'direct'}");
    api.declare("rest", "{}");
    api.ok("POST /api/bindings/%2F/e/amq.fanout/q/rest", "");

    policy("catch", 0, "'alternate-exchange':'amq.fanout'");

    assertThat(api.ok("POST /api/exchanges/%2F/work/route", "{'routing_key':'k'}").get("queues"))
        .isEqualTo(Api.json("['rest']"));
  }

  @Test
  void refusesWhatItCannotHonour() {
    for (String key :
        List.of(
            "'ha-mode':'all'", "'max-length':'9'", "'overflow':'x'", "'alternate-exchange':1")) {
      assertThat(
              api.send("PUT /api/policies/%2F/p", "{'pattern':'','definition':{" + key + "}}")
                  .refused(400))
          .contains(key.substring(1, key.indexOf("':")));
    }
    api.send("PUT /api/policies/%2F/p", "{'pattern':'','definition':{}}").refused(400);
    assertThat(api.get("/api/policies")).isEmpty();
  }

  @Test
  void aVirtualHostsDefaultQueueTypeFillsInForTheClient() {
    api.ok("PUT /api/vhosts/safe", "{'default_queue_type':'quorum'}");
    api.ok("PUT /api/queues/safe/work", "{'durable':true,'arguments':{'x-queue-type':'quorum'}}");

    assertThat(api.send("PUT /api/queues/safe/work", "{'durable':true}").status()).isEqualTo(204);
    api.ok("PUT /api/queues/safe/scratch", "{'auto_delete':true}");
    assertThat(api.get("/api/queues/safe").findValuesAsText("type"))
        .containsExactly("classic", "quorum");
  }
}
