package io.warren.broker.store;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.warren.broker.store.simulation.QuietLog;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The property of {@link StoreFuzzer}, without its agent. */
@ExtendWith(QuietLog.class)
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NonsenseRecordsTest {
  @ParameterizedTest
  @ValueSource(strings = {"d89cb8196f0efb68"})
  void whatFuzzingFoundIsRefusedOrHarmless(String changes) {
    assertThatCode(() -> new StoreFuzzer().records(HexFormat.of().parseHex(changes)))
        .as(changes)
        .doesNotThrowAnyException();
  }

  @Test
  void randomChangesAreRefusedOrHarmless() {
    Random random = new Random(1);
    byte[] changes = new byte[8];
    for (int i = 0; i < 100; i++) {
      random.nextBytes(changes);
      whatFuzzingFoundIsRefusedOrHarmless(HexFormat.of().formatHex(changes));
    }
  }
}
