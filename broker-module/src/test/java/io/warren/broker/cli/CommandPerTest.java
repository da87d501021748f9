package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.warren.broker.Broker;
import io.warren.broker.management.Api;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new broker, and runs commands against it in this process. */
abstract class CommandPerTest {
  final Broker broker = Broker.startTemporary();
  final Api api = Api.guest(broker);

  @TempDir Path folder;
  String url = "http://127.0.0.1:" + broker.httpPort();
  byte[] input = new byte[0];

  record Outcome(int exit, String out, String err) {
    /** The output of a command that must have succeeded. */
    String ok() {
      assertThat(exit).as(err).isZero();
      return out;
    }

    JsonNode json() {
      return new Api.Answer(200, null, ok()).json();
    }

    /** The complaint of a command that must have ended so. */
    String failed(Exit expected) {
      assertThat(exit).as(err).isEqualTo(expected.code);
      assertThat(err).doesNotContain("\tat ");
      return err;
    }
  }

  @AfterEach
  void stopBroker() {
    broker.close();
  }

  Outcome warren(Object... arguments) {
    return warrenInto(new ByteArrayOutputStream(), arguments);
  }

  Outcome warrenInto(OutputStream out, Object... arguments) {
    List<String> line = new ArrayList<>();
    List.of(arguments).forEach(each -> line.add(each.toString()));
    line.add("--url=" + url);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream realIn = System.in;
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    System.setIn(new ByteArrayInputStream(input));
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      String[] words = line.toArray(String[]::new);
      int exit = WarrenCommand.commandLine(words).execute(words);
      String printed = out instanceof ByteArrayOutputStream kept ? kept.toString(UTF_8) : "";
      return new Outcome(exit, printed, err.toString(UTF_8));
    } finally {
      System.setIn(realIn);
      System.setOut(realOut);
      System.setErr(realErr);
    }
  }

  /** Publishes the numbers from 0, quickly. */
  void fill(String queue, int count) throws Exception {
    try (var connection = api.amqp().newConnection()) {
      var channel = connection.createChannel();
      channel.confirmSelect();
      for (int i = 0; i < count; i++) {
        channel.basicPublish("", queue, null, Integer.toString(i).getBytes(UTF_8));
      }
      channel.waitForConfirmsOrDie();
    }
  }

  long ready(String queue) {
    return api.get("/api/queues/%2F/" + queue).get("messages_ready").asLong();
  }
}
