package io.warren.broker.management.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/** Serves the console's files from the class path. They hold no data, so they need no login. */
public final class StaticFiles {
  private static final String FOLDER = "/io/warren/broker/console/";
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml",
          "png", "image/png",
          "ico", "image/x-icon");

  private StaticFiles() {}

  public static void addTo(Routes routes) {
    routes.add("GET /", null, 0, request -> file("index.html"));
    routes.add("GET /{file}", null, 0, request -> file(request.path("file")));
    routes.add(
        "GET /{folder}/{file}",
        null,
        0,
        request -> file(request.path("folder") + "/" + request.path("file")));
  }

  private static Response file(String name) {
    String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
    if (type != null && name.matches("([\\w-]+/)?[\\w-]+\\.\\w+")) {
      try (InputStream in = StaticFiles.class.getResourceAsStream(FOLDER + name)) {
        if (in != null) {
          return Response.of(type, in.readAllBytes());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return Response.error(404, "Not Found");
  }
}
