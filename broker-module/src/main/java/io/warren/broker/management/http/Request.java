package io.warren.broker.management.http;

import io.netty.handler.codec.http.HttpHeaders;
import io.warren.broker.management.json.Json;
import io.warren.broker.management.json.JsonObject;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request that has passed the guards. */
public final class Request {
  private final Map<String, String> variables;
  private final Map<String, String> query;
  private final HttpHeaders headers;
  private final @Nullable Caller caller;
  private final byte[] body;

  Request(
      Map<String, String> variables,
      Map<String, String> query,
      HttpHeaders headers,
      @Nullable Caller caller,
      byte[] body) {
    this.variables = variables;
    this.query = query;
    this.headers = headers;
    this.caller = caller;
    this.body = body;
  }

  /** The decoded path segment that the route calls {@code {name}}. */
  public String path(String name) {
    return Objects.requireNonNull(variables.get(name), name);
  }

  /** Like {@link #path}, for the name of something that is to be created. */
  public String newName(String variable) {
    return variables().name(variable);
  }

  /** The path's variables, to be read like the fields of a body. */
  public JsonObject variables() {
    return JsonObject.of(variables);
  }

  public @Nullable String optionalPath(String name) {
    return variables.get(name);
  }

  /** The query's parameters, to be read like the fields of a body. */
  public JsonObject query() {
    return JsonObject.of(query);
  }

  public String header(String name, String absent) {
    return headers.get(name, absent);
  }

  public Caller caller() {
    return Objects.requireNonNull(caller, "the route needs no login");
  }

  public byte[] body() {
    return body;
  }

  public JsonObject json() {
    return Json.parse(body);
  }
}
