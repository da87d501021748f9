package io.warren.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class AmqpMessageTest {
  public record Order(String item, int quantity) {}

  public interface Shapes {
    List<Order> orders();
  }

  @Test
  void carriesObjectsAsJson() throws Exception {
    Order order = new Order("navet à l'eau", 3);
    AmqpMessage message = AmqpMessage.ofJson(order);
    List<Order> orders =
        AmqpMessage.ofJson(List.of(order))
            .body(Shapes.class.getMethod("orders").getGenericReturnType());

    assertThat(message.body(Order.class)).isEqualTo(order);
    assertThat(message.contentType()).contains("application/json");
    assertThat(message.persistent()).isTrue();
    assertThat(orders).containsExactly(order);
    assertThat(AmqpMessage.ofJson("a\"b").body(String.class)).isEqualTo("a\"b");
    assertThat(AmqpMessage.ofText("\"a\"").body(String.class)).isEqualTo("\"a\"");
  }

  @Test
  void readsJsonAsEditorsSaveIt() {
    AmqpMessage saved = AmqpMessage.ofText("\uFEFF{\r\n\"item\": \"a\",\r\n\"quantity\": 1}\r\n");

    assertThat(saved.body(Order.class)).isEqualTo(new Order("a", 1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "{", "[1]", "{\"quantity\": \"many\"}"})
  void saysWhatABodyCouldNotBeReadAs(String body) {
    AmqpMessage message = AmqpMessage.ofText(body);

    assertThatThrownBy(() -> message.body(Order.class))
        .hasMessageContaining("Order")
        .isInstanceOfSatisfying(
            BodyConversionException.class, e -> assertThat(e.concerns(message)).isTrue());
  }

  @Test
  void decodesTextInItsCharsetOrNotAtAll() {
    AmqpMessage.Builder latin = AmqpMessage.builder().bytes("é".getBytes(ISO_8859_1));

    assertThatThrownBy(latin.build()::text).isInstanceOf(BodyConversionException.class);
    assertThat(latin.contentType("text/plain; Charset=\"iso-8859-1\"").build().text())
        .isEqualTo("é");
    assertThatThrownBy(latin.contentType("text/plain;charset=klingon").build()::text)
        .hasMessageContaining("klingon");
  }

  @Test
  void doesNotChangeWithWhatItWasBuiltFrom() {
    byte[] body = {1};
    List<Object> list = new ArrayList<>(List.of(DayOfWeek.MONDAY));
    AmqpMessage.Builder builder = AmqpMessage.builder().bytes(body).header("days", list);
    AmqpMessage message = builder.build();

    body[0] = 2;
    message.bytes()[0] = 3;
    list.clear();
    builder.header("more", 1).messageId("later");

    assertThat(message.bytes()).containsExactly(1);
    assertThat(message.headers()).isEqualTo(Map.of("days", List.of("MONDAY"))).isUnmodifiable();
    assertThat(message.messageId()).isEmpty();
  }

  @Test
  void refusesWhatAmqpCannotCarry() {
    List<Object> circle = new ArrayList<>();
    circle.add(circle);
    AmqpMessage.Builder builder = AmqpMessage.builder();

    assertThatThrownBy(() -> builder.priority(256)).hasMessageContaining("256");
    assertThatThrownBy(() -> builder.delay(Duration.ofSeconds(-1))).hasMessageContaining("delay");
    assertThatThrownBy(builder.header("circle", circle)::build).hasMessageContaining("deeper");
  }
}
