package io.warren.broker.amqp.server;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.warren.broker.message.Arguments;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.FieldValue;
import io.warren.broker.message.Message;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.DeathReason;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A request to the {@link Extension}. A missing or wrong argument is refused by name. */
final class Request {
  /** A delivery of the channel with this token or, if the tag is 0, its open transaction. */
  record Part(String token, long tag) {}

  private static final Pattern PART = Pattern.compile("(\\S{1,64})(?: ([1-9][0-9]{0,17}))?");
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._-]{1,128}");

  /** XA's limit of 64 bytes for each half of an identifier. */
  private static final int MAX_HEX_DIGITS = 128;

  private final Message message;
  private final Arguments arguments;

  Request(Message message) {
    this.message = message;
    this.arguments = new Arguments(message.properties().headers(), message.routingKey());
  }

  String operation() {
    return message.routingKey();
  }

  boolean has(String name) {
    return arguments.table().get(name) != null;
  }

  private FieldValue required(String name) {
    FieldValue value = arguments.table().get(name);
    if (value == null) {
      throw arguments.invalid(name, "it is missing");
    }
    return value;
  }

  String text(String name) {
    required(name);
    return requireNonNull(arguments.text(name));
  }

  String name(String name) {
    String text = text(name);
    if (!NAME.matcher(text).matches()) {
      throw arguments.invalid(name, "expected 1 to 128 letters, digits and . _ -");
    }
    return text;
  }

  long number(String name, long most) {
    required(name);
    return arguments.integer(name, 0, most, 0);
  }

  long tag() {
    return number("tag", Long.MAX_VALUE);
  }

  int failures() {
    return (int) number("failures", Integer.MAX_VALUE);
  }

  FieldTable table(String name) {
    FieldTable table = has(name) ? required(name).asTable() : FieldTable.EMPTY;
    if (table == null) {
      throw arguments.invalid(name, "expected a table");
    }
    return table;
  }

  DeathReason reason() {
    String label = text("reason");
    return Arrays.stream(DeathReason.values())
        .filter(reason -> reason.label().equals(label))
        .findFirst()
        .orElseThrow(() -> arguments.invalid("reason", "expected a reason of x-death"));
  }

  BranchId branch() {
    String text = required("branch").toString();
    try {
      BranchId id = BranchId.parse(text);
      if (Math.max(id.globalId().length(), id.qualifier().length()) <= MAX_HEX_DIGITS) {
        return id;
      }
    } catch (IllegalArgumentException e) {
      throw arguments.invalid("branch", "expected FORMAT:GLOBAL_HEX:QUALIFIER_HEX");
    }
    throw arguments.invalid("branch", "a global id or qualifier is longer than 64 bytes");
  }

  /** The lines of the body, each read when it is reached. */
  Iterable<Part> parts() {
    return () -> new String(message.body(), US_ASCII).lines().map(Request::part).iterator();
  }

  private static Part part(String line) {
    Matcher part = PART.matcher(line);
    if (!part.matches()) {
      throw PRECONDITION_FAILED.because("each line of the body must be TOKEN or TOKEN TAG");
    }
    return new Part(part.group(1), part.group(2) == null ? 0 : Long.parseLong(part.group(2)));
  }
}
