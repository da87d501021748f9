package io.warren.broker.amqp.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;

/**
 * Run one of these with {@code JAZZER_FUZZ=1 mvn test -Dtest=CodecFuzzer#frames}. The ordinary
 * build leaves Jazzer's agent out: {@link CodecTest} replays the inputs in {@code
 * CodecFuzzerInputs}.
 */
class CodecFuzzer {
  @FuzzTest(maxDuration = "30s")
  void frames(byte[] stream) {
    FrameRecorder whole = new FrameRecorder(false).read(stream, Integer.MAX_VALUE / 2);
    FrameRecorder bytewise = new FrameRecorder(true).read(stream, 1);

    assertThat(bytewise.events).isEqualTo(whole.events);
    assertThat(Math.max(whole.peakMemory, bytewise.peakMemory))
        .isLessThanOrEqualTo(4L * stream.length);
  }

  /** A table is validated once, so nothing done with one that passed may fail. */
  @FuzzTest(maxDuration = "30s")
  void fieldTables(byte[] wire) {
    FieldTable table;
    try {
      table = FieldTable.parse(wire.clone());
    } catch (BrokerException refused) {
      return;
    }
    FieldTable changed = FieldTable.parse(table.with("added", 1).without("added").wire());

    assertThat(changed).isEqualTo(table.without("added")).hasSameHashCodeAs(table.without("added"));
    assertThat(table.toJava().keySet()).isEqualTo(table.entries().keySet());
    assertThat(MessageProperties.NONE.withHeader("t", table).header("t").asTable())
        .isEqualTo(table);
  }
}
