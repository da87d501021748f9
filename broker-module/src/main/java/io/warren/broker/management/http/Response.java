package io.warren.broker.management.http;

import io.warren.broker.error.BrokerException;
import io.warren.broker.management.json.Fields;
import io.warren.broker.management.json.Json;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;

/** An answer to a request. */
public record Response(int status, Map<String, String> headers, byte[] body) {
  public static final Response CREATED = new Response(201, Map.of(), new byte[0]);
  public static final Response NO_CONTENT = new Response(204, Map.of(), new byte[0]);

  private static final System.Logger LOG = System.getLogger(Response.class.getName());

  public static Response of(String contentType, byte[] body) {
    return new Response(200, Map.of("Content-Type", contentType), body);
  }

  public static Response json(Object value) {
    return of("application/json", Json.write(value));
  }

  /** The answer to a PUT. */
  public static Response created(boolean isNew) {
    return isNew ? CREATED : NO_CONTENT;
  }

  /** A refusal, under the name that RabbitMQ gives its status. */
  public static Response error(int status, String reason) {
    String error =
        switch (status) {
          case 401 -> "not_authorised";
          case 403 -> "forbidden";
          case 404 -> "Object Not Found";
          case 405 -> "method_not_allowed";
          case 413 -> "payload_too_large";
          case 500 -> "internal_server_error";
          case 503 -> "service_unavailable";
          default -> "bad_request";
        };
    return json(Fields.of("error", error).and("reason", reason)).withStatus(status);
  }

  static Response failure(Throwable thrown) {
    if (thrown instanceof CompletionException && thrown.getCause() != null) {
      return failure(thrown.getCause());
    } else if (thrown instanceof BrokerException refusal) {
      int status =
          switch (refusal.code()) {
            case ACCESS_REFUSED, NOT_ALLOWED -> 401;
            case NOT_FOUND -> 404;
            case RESOURCE_ERROR, CONNECTION_FORCED -> 503;
            case INTERNAL_ERROR -> 500;
            default -> 400;
          };
      return error(status, refusal.reason());
    } else if (thrown instanceof IllegalArgumentException) {
      return error(400, String.valueOf(thrown.getMessage()));
    } else if (thrown instanceof RejectedExecutionException) {
      return error(503, "the broker is stopping, or has too many requests waiting");
    }
    LOG.log(Level.ERROR, "A management request failed", thrown);
    return error(500, "the broker's log has the cause");
  }

  public Response withStatus(int other) {
    return new Response(other, headers, body);
  }

  public Response withHeader(String name, Object value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value.toString());
    return new Response(status, more, body);
  }
}
