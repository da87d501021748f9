package io.warren.broker.engine;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.Base64;

/** The rules for names, and the names that the broker makes up. */
public final class Names {
  /** The queue of messages that had nowhere to go. Each virtual host gets it when it needs it. */
  public static final String PARKED = "warren.parked";

  static final String RESERVED_PREFIX = "amq.";
  static final String DIRECT_REPLY = "amq.rabbitmq.reply-to";
  static final String DIRECT_REPLY_PREFIX = DIRECT_REPLY + ".";

  private static final SecureRandom RANDOM = new SecureRandom();

  private Names() {}

  /** Whether an exchange of this name belongs to the broker. */
  public static boolean isBuiltIn(String exchange) {
    return exchange.isEmpty() || exchange.startsWith(RESERVED_PREFIX);
  }

  /** A name that nobody can guess. */
  static String generate(String prefix) {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  /** As in RabbitMQ, line breaks are dropped. */
  static String clean(String name) {
    checkLength("name", name);
    return name.replace("\r", "").replace("\n", "");
  }

  /** The wire cannot carry a longer one, but a caller in this process could pass it. */
  static void checkLength(String what, String text) {
    if (text.length() > 255 / 3 && text.getBytes(UTF_8).length > 255) {
      throw PRECONDITION_FAILED.because(
          "the %s '%.40s...' is longer than 255 bytes".formatted(what, text));
    }
  }
}
