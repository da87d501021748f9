package io.warren.broker.management.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.warren.broker.management.json.Fields;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RatesTest {
  private long now;
  private final Rates rates = new Rates(() -> now);

  private Object rateAfter(Duration time, long count) {
    now += time.toNanos();
    return ((Fields) rates.ofCounters("q", Fields.of("n", count)).get("n_details")).get("rate");
  }

  @Test
  void aRateIsTheAverageSinceTheLastRequest() {
    assertThat(rateAfter(Duration.ZERO, 100)).isEqualTo(0.0);
    assertThat(rateAfter(Duration.ofSeconds(4), 110)).isEqualTo(2.5);
    assertThat(rateAfter(Duration.ofMillis(1), 111)).as("too soon to tell").isEqualTo(2.5);
    assertThat(rateAfter(Duration.ofSeconds(1), 0)).as("a new queue of that name").isEqualTo(0.0);
    assertThat(rateAfter(Duration.ofHours(1), 9000)).as("too long ago").isEqualTo(0.0);
  }
}
