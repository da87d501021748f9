package io.warren.broker.amqp.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodecTest {
  private final ByteArrayOutputStream stream = new ByteArrayOutputStream();
  private final FrameWriter out = new FrameWriter(stream::write);

  @Test
  void readsWhatWasWrittenHoweverItIsCut() {
    Random random = new Random(1);
    List<String> expected = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      byte[] body = new byte[random.nextInt(1 << random.nextInt(15))];
      random.nextBytes(body);
      String key = (random.nextBoolean() ? "k" : "語").repeat(random.nextInt(3) * 42);
      FieldTable table = FieldTable.EMPTY.with("h", "v".repeat(random.nextInt(3) * 700));
      MessageProperties properties = MessageProperties.PERSISTENT.withHeader("t", table);
      out.method(1, Method.BASIC_PUBLISH).shortString(key).end(properties, body);
      out.heartbeat();
      out.method(65_535, Method.QUEUE_BIND).shortString(key).bit(true).table(table).end();
      expected.add(FrameRecorder.describe(new Message("", key, properties, body)));
      expected.add("heartbeat");
      expected.add("65535 queue.bind " + key + " true " + table);
    }

    for (int pieceSize : new int[] {1, 7, 8, 9, 1000, 1 << 20}) {
      FrameRecorder recorder = new FrameRecorder(true).read(stream.toByteArray(), pieceSize);
      assertThat(recorder.events).isEqualTo(expected);
      assertThat(recorder.memory()).isZero();
    }
  }

  @Test
  void packsBitsIntoOctets() {
    out.method(0, Method.TX_SELECT);
    for (int i = 0; i < 10; i++) {
      out.bit(i % 3 == 0);
    }
    out.octet(7).bit(true).end();

    byte[] payload = Arrays.copyOfRange(stream.toByteArray(), 11, stream.size() - 1);
    assertThat(payload).containsExactly(0b0100_1001, 0b10, 7, 1);
    Arguments in = new Arguments().reset(payload, payload.length);
    for (int i = 0; i < 10; i++) {
      assertThat(in.bit()).isEqualTo(i % 3 == 0);
    }
    assertThat(in.octet()).isEqualTo(7);
    assertThat(in.bit()).isTrue();
  }

  @Test
  void leavesNoHalfFrameAfterRefusingAName() {
    assertThatThrownBy(() -> out.method(1, Method.BASIC_GET).shortString("é".repeat(128)))
        .isInstanceOf(IllegalArgumentException.class);

    out.heartbeat();

    assertThat(stream.toByteArray()).containsExactly(8, 0, 0, 0, 0, 0, 0, 0xCE);
  }

  @Test
  void reusesWhatRepeats() {
    byte[] payload = {1, 'k', 0x10, 0, 2};
    Arguments in = new Arguments().reset(payload, payload.length);
    String key = "k";

    assertThat(in.shortString(key)).isSameAs(key);
    assertThat(in.properties(MessageProperties.PERSISTENT)).isSameAs(MessageProperties.PERSISTENT);
  }

  @Test
  void survivesWhatFuzzingFoundAndDamagedCopiesOfIt() throws Exception {
    CodecFuzzer fuzzer = new CodecFuzzer();
    Random random = new Random(1);
    List<Path> inputs;
    try (Stream<Path> files =
        Files.walk(Path.of(getClass().getResource("CodecFuzzerInputs").toURI()))) {
      inputs = files.filter(Files::isRegularFile).sorted().toList();
    }
    assertThat(inputs).isNotEmpty();

    for (Path input : inputs) {
      Consumer<byte[]> target =
          input.getParent().endsWith("frames") ? fuzzer::frames : fuzzer::fieldTables;
      byte[] bytes = Files.readAllBytes(input);
      target.accept(bytes);
      for (int i = 0; i < 1000; i++) {
        byte[] damaged = bytes.clone();
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        target.accept(damaged);
      }
    }
  }
}
