package io.warren.broker.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class NamePatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "orders my.orders.eu true",
        "^orders my.orders false",
        "^(amq\\.gen.*|amq\\.default)$ amq.gen-1 true",
        "^(?!amq\\.).* amq.topic false",
        "^(?!amq\\.).* mine true",
        "^[^($]+$ a?=b true",
        "(?i)^ORDERS$ orders true",
        "^\\Q(a)\\E$ (a) true",
        "^$ a false"
      })
  void matchesAnywhereInTheName(String pattern, String name, boolean expected) {
    assertThat(new NamePattern(pattern).matches(name)).isEqualTo(expected);
  }

  @Test
  void meteringNeverChangesTheAnswer() {
    List<String> pieces =
        List.of("a", "b", ".", "*", "?", "|", "(", ")", "(?!", "^", "$", "[^a(]", "\\(", "\\b");
    Random random = new Random(1);
    int valid = 0;
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(5, 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      Pattern plain;
      try {
        plain = Pattern.compile(text.toString());
      } catch (PatternSyntaxException e) {
        continue;
      }
      valid++;
      NamePattern metered = new NamePattern(text.toString());
      for (String name : List.of("", "a", "ab", "b(a", "=")) {
        assertThat(metered.matches(name))
            .as("%s on %s", text, name)
            .isEqualTo(plain.matcher(name).find());
      }
    }
    assertThat(valid).isGreaterThan(1000);
  }

  static Stream<String> endless() {
    return Stream.of(
        "^(.*a){40}b",
        "(|)".repeat(60) + "(?!)",
        "^?".repeat(60) + "(?!)",
        "(((){999}){999}){999}b");
  }

  @ParameterizedTest
  @MethodSource("endless")
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void abandonsASearchThatWouldNeverEnd(String pattern) {
    assertThat(new NamePattern(pattern).matches("a".repeat(255))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"(a, Unclosed group", "[[:alpha:]], \\p{Alpha}", "a{99999}, repeats"})
  void namesWhatIsWrong(String pattern, String fault) {
    assertThatThrownBy(() -> new NamePattern(pattern)).hasMessageContainingAll(pattern, fault);
  }
}
