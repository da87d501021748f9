package io.warren.broker.management.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The decoded path and query of a request. */
record Target(List<String> segments, Map<String, String> query) {

  /** Splits before it decodes, because names hold slashes. One trailing slash is ignored. */
  static Target parse(String uri) {
    QueryStringDecoder decoder =
        new QueryStringDecoder(new String(uri.getBytes(ISO_8859_1), UTF_8));
    if (!decoder.rawPath().startsWith("/")) {
      throw new IllegalArgumentException("the request's path must start with /");
    }
    List<String> segments =
        Arrays.stream(decoder.rawPath().replaceFirst("/$", "").split("/", -1))
            .skip(1)
            .map(segment -> QueryStringDecoder.decodeComponent(segment.replace("+", "%2B")))
            .toList();
    Map<String, String> query = new HashMap<>();
    decoder.parameters().forEach((name, values) -> query.put(name, values.get(0)));
    query.values().removeIf(String::isEmpty);
    return new Target(segments, query);
  }
}
