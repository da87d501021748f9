package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.ACCESS_REFUSED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;

/** A user name and password, as the SASL mechanisms carry them. */
record Credentials(String user, String password) {
  static final String MECHANISMS = "PLAIN AMQPLAIN ANONYMOUS";

  static Credentials read(String mechanism, byte[] response) {
    return switch (mechanism) {
      case "PLAIN" -> plain(new String(response, UTF_8).split("\0", -1));
      case "AMQPLAIN" -> amqPlain(FieldTable.parse(response));
      case "ANONYMOUS" -> new Credentials("guest", "guest"); // as in RabbitMQ
      default ->
          throw ACCESS_REFUSED.because("unknown authentication mechanism '" + mechanism + "'");
    };
  }

  private static Credentials plain(String[] parts) {
    if (parts.length != 3) {
      throw ACCESS_REFUSED.because("the PLAIN response is not NUL, user, NUL, password");
    }
    return new Credentials(parts[1], parts[2]);
  }

  private static Credentials amqPlain(FieldTable table) {
    return new Credentials(text(table, "LOGIN"), text(table, "PASSWORD"));
  }

  private static String text(FieldTable table, String name) {
    FieldValue value = table.get(name);
    String text = value == null ? null : value.asString();
    if (text == null) {
      throw ACCESS_REFUSED.because("the AMQPLAIN response has no string " + name);
    }
    return text;
  }

  @Override
  public String toString() {
    return user;
  }
}
