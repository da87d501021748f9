package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.warren.broker.management.Api;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessageCommandsTest extends CommandPerTest {
  private static final String DEAD_LETTERS =
      "{'x-dead-letter-exchange':'','x-dead-letter-routing-key':'dead'}";

  @BeforeEach
  void declare() {
    api.declare("q", "{}");
  }

  private static List<String> payloads(String jsonLines) {
    return jsonLines
        .lines()
        .map(line -> new Api.Answer(200, null, line).json().get("payload").asText())
        .toList();
  }

  private void reject(String queue, int count) {
    api.ok(
        "POST /api/queues/%2F/" + queue + "/get",
        "{'count':" + count + ",'ackmode':'reject_requeue_false'}");
  }

  @Test
  void getPrintsWhatPublishSentAndRemovesIt() {
    assertThat(warren("publish", "q", "héllo\nworld", "-H", "a=b=c", "-p", "priority=3").ok())
        .isEqualTo("Published 1 message.\n");
    api.publish("q", "second");

    assertThat(warren("get", "q").ok())
        .isEqualTo(
            """
            exchange       (default)
            routing_key    q
            delivery_mode  2
            priority       3
            header a       b=c
            body           12 B
            héllo
            world
            """);
    assertThat(api.browse("q")).containsExactly("second");
  }

  @Test
  void anyBytesSurviveFilesInBothDirections() throws IOException {
    byte[] body = new byte[100_000];
    new Random(1).nextBytes(body);
    Path copy = folder.resolve("copy");

    warren("publish", "q", "--file", Files.write(folder.resolve("body"), body)).ok();
    warren("get", "q", "--output", copy).ok();

    assertThat(copy).hasBinaryContent(body);
    assertThat(warren("get", "q").failed(Exit.NO_MESSAGE)).contains("No message");
  }

  @Test
  void getReadsLongQueuesInOrderAndKeepsThemIfAsked() throws Exception {
    fill("q", 4500);
    List<String> all = IntStream.range(0, 4500).mapToObj(Integer::toString).toList();

    assertThat(payloads(warren("get", "q", "--all", "--keep", "--json").ok())).isEqualTo(all);
    assertThat(payloads(warren("get", "q", "-n", 9999, "--json").ok())).isEqualTo(all);
    assertThat(ready("q")).isZero();
  }

  @Test
  void getRemovesNothingThatItFailedToWrite() throws IOException {
    api.publish("q", "one", "two");
    OutputStream full = OutputStream.nullOutputStream();
    full.close();
    Path existing = Files.writeString(folder.resolve("existing"), "precious");

    assertThat(warrenInto(full, "get", "q", "--all").failed(Exit.FAILED)).contains("Cannot write");
    assertThat(warren("get", "q", "-o", existing).failed(Exit.FAILED)).contains("already exists");
    warren("get", "q", "-o", folder.resolve("no/such")).failed(Exit.FAILED);

    assertThat(api.browse("q")).containsExactly("one", "two");
    assertThat(existing).hasContent("precious");
  }

  @Test
  void getSparesAQueueThatWasReplacedWhileItPrinted() {
    api.publish("q", "old");
    var replacing =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            api.ok("DELETE /api/queues/%2F/q", "");
            api.declare("q", "{}");
            api.publish("q", "new");
          }
        };

    assertThat(warrenInto(replacing, "get", "q").err()).contains("1 printed message had");
    assertThat(api.browse("q")).containsExactly("new");
  }

  @Test
  void nothingThatATerminalObeysIsPrinted() {
    String hostile = "\033]0;title\007\u009b2J\b" + (char) 0x202e;
    api.ok("PUT /api/queues/%2F/" + ApiClient.path("%s", hostile), "{}");
    warren("publish", hostile, hostile, "-H", hostile + "=" + hostile).ok();

    for (String shown :
        List.of(
            warren("queues").ok(),
            warren("get", hostile, "--keep").ok(),
            warren("get", hostile, "--keep", "--json").ok(),
            warren("get", hostile + "?").failed(Exit.NOT_FOUND))) {
      assertThat(shown).matches("[ -~\n]+").containsIgnoringCase("\\u001b]0;title");
    }
    assertThat(warren("get", hostile, "--json").json().get("payload").asText()).isEqualTo(hostile);
  }

  @Test
  void linesAreReadAsPeopleSaveThem() {
    input = ((char) 0xfeff + "one\r\n\r\ntwö\nthree").getBytes(UTF_8);
    assertThat(warren("publish", "q", "--lines", "--json").json())
        .isEqualTo(Api.json("{'published':3}"));

    input = "four\n".getBytes(UTF_16);
    assertThat(warren("publish", "q", "--lines").failed(Exit.FAILED)).contains("not UTF-8");
    assertThat(api.browse("q")).containsExactly("one", "twö", "three");
  }

  @Test
  void linesKeepTheirOrderSpacesAndRepeatsAcrossBatches() {
    List<String> all = IntStream.range(0, 11_000).mapToObj(i -> " " + i / 2 + ",").toList();
    input = String.join("\n", all).getBytes(UTF_8);

    assertThat(warren("publish", "q", "--lines").ok()).isEqualTo("Published 11,000 messages.\n");
    assertThat(payloads(warren("get", "q", "--all", "--json").ok())).isEqualTo(all);
  }

  @Test
  void publishSaysWhatDidNotArrive() {
    api.declare("small", "{'x-max-length':2,'x-overflow':'reject-publish'}");
    input = "a\n\nb\nc\nd\n".getBytes(UTF_8);

    assertThat(warren("publish", "small", "--lines").failed(Exit.FAILED))
        .contains("full queue", "up to line 3");
    assertThat(api.browse("small")).containsExactly("a", "b");
    assertThat(warren("publish", "typo", "x").failed(Exit.NO_MESSAGE)).contains("no queue 'typo'");
    warren("publish", "-e", "typo", "q", "x").failed(Exit.NOT_FOUND);
    assertThat(warren("publish", "q", "x", "-p", "colour=red").failed(Exit.FAILED))
        .contains("colour");
    assertThat(warren("publish", "q", "h" + (char) 0xfffd).failed(Exit.USAGE)).contains("locale");
    assertThat(ready("q")).isZero();
  }

  @Test
  void purgeCountsWhatItDeletes() {
    api.publish("q", "one", "two");

    assertThat(warren("purge", "q").ok()).isEqualTo("Purged 2 messages from 'q'.\n");
    assertThat(ready("q")).isZero();
    warren("purge", "q", "--vhost", "other").failed(Exit.NOT_FOUND);
  }

  @Test
  void replayReturnsChosenMessagesAndReportsThoseThatStay() {
    List.of("a", "b", "gone").forEach(name -> api.declare(name, DEAD_LETTERS));
    api.declare("dead", "{}");
    for (String name : List.of("gone", "a", "b")) {
      api.publish(name, name + 1, name + 2);
      reject(name, 2);
    }
    api.ok("DELETE /api/queues/%2F/gone", "");

    assertThat(warren("replay", "dead", "--from", "b", "-n", 1, "--json").json())
        .isEqualTo(Api.json("{'replayed':1,'skipped':0}"));
    assertThat(api.browse("b")).containsExactly("b1");

    Outcome rest = warren("replay", "dead");
    assertThat(rest.out()).isEqualTo("Replayed 3 messages.\n");
    assertThat(rest.failed(Exit.NO_MESSAGE)).contains("2 messages stayed");
    assertThat(api.browse("a")).containsExactly("a1", "a2");

    warren("replay", "dead", "--to", "q").ok();
    assertThat(api.browse("q")).containsExactly("gone1", "gone2");
  }

  @Test
  void replayTakesTheParkedMessagesUnlessToldOtherwise() {
    assertThat(warren("replay").ok()).isEqualTo("Replayed 0 messages.\n");
    warren("replay", "--vhost", "typo").failed(Exit.NOT_FOUND);
    api.declare("a", DEAD_LETTERS);
    api.publish("a", "parked");
    reject("a", 1);
    assertThat(warren("status").ok()).containsPattern("Parked +1\n");

    warren("replay").ok();

    assertThat(api.browse("a")).containsExactly("parked");
  }

  @Test
  void longMovesGoInBatches() throws Exception {
    api.declare("other", "{}");
    fill("q", 10_500);

    JsonNode outcome = warren("replay", "q", "--to", "other", "--json").json();

    assertThat(outcome).isEqualTo(Api.json("{'moved':10500,'skipped':0}"));
    assertThat(List.of(ready("q"), ready("other"))).containsExactly(0L, 10_500L);
  }
}
