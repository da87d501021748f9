package io.warren.broker.management.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Turns bytes into maps, lists and scalars, and back. */
public final class Json {
  private static final int MAX_NESTING = 64;

  /** Each token becomes an object, so their number bounds the memory better than bytes do. */
  private static final JsonFactory REQUESTS = factory(100_000);

  private static final JsonFactory FILES = factory(4_000_000);
  private static final ObjectMapper MAPPER = new ObjectMapper(FILES);

  private Json() {}

  private static JsonFactory factory(int maxTokens) {
    return JsonFactory.builder()
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        // A buffer left in an application server's thread would pin our class loader.
        .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNestingDepth(MAX_NESTING)
                .maxTokenCount(maxTokens)
                .maxStringLength(Integer.MAX_VALUE)
                .build())
        .build();
  }

  /**
   * Reads an object, in any Unicode encoding. No text at all is an empty object.
   *
   * @throws IllegalArgumentException saying where the text is wrong, but never quoting it, as it
   *     may hold a password
   */
  public static JsonObject parse(byte[] text) {
    return parse(REQUESTS, text);
  }

  /** Like {@link #parse(byte[])}, with room for a large broker's definitions. */
  public static JsonObject parseFile(byte[] text) {
    return parse(FILES, text);
  }

  private static JsonObject parse(JsonFactory factory, byte[] text) {
    try (JsonParser parser = factory.createParser(text)) {
      if (parser.nextToken() == null) {
        return new JsonObject("", Map.of());
      }
      if (!(MAPPER.readValue(parser, Object.class) instanceof Map<?, ?> fields)) {
        throw new IllegalArgumentException("expected a JSON object");
      }
      if (parser.nextToken() != null) {
        throw notJson("more text follows the object", parser.currentTokenLocation());
      }
      return new JsonObject("", fields);
    } catch (StreamConstraintsException e) {
      throw new IllegalArgumentException(
          "the JSON nests deeper than %d levels, has over %d tokens, or has a huge name or number"
              .formatted(MAX_NESTING, factory.streamReadConstraints().getMaxTokenCount()));
    } catch (JsonProcessingException e) {
      throw notJson(fault(e), e.getLocation());
    } catch (IOException e) {
      throw new IllegalArgumentException("not valid JSON: the text is not Unicode");
    }
  }

  private static String fault(JsonProcessingException e) {
    String message = e.getOriginalMessage();
    if (e instanceof JsonEOFException || message.contains("end-of-input")) {
      return "the text ends too early";
    } else if (message.startsWith("Duplicate field")) {
      return "a name appears twice in one object";
    } else if (message.startsWith("Invalid UTF-8")) {
      return "the text is not UTF-8";
    } else if (message.contains("comment")) {
      return "JSON has no comments";
    }
    return "unexpected text";
  }

  private static IllegalArgumentException notJson(String fault, JsonLocation where) {
    return new IllegalArgumentException(
        "not valid JSON: %s (line %d, column %d)"
            .formatted(fault, where.getLineNr(), where.getColumnNr()));
  }

  public static byte[] write(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
