package io.warren.broker.management.http;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.warren.broker.security.Tls;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves a routing table on sockets that share one event loop. */
public final class HttpServer {
  private static final int MAX_CONNECTIONS = 512;
  private static final int MAX_LINE_BYTES = 8 * 1024;
  private static final int MAX_HEADER_BYTES = 32 * 1024;
  private static final int CHUNK_BYTES = 64 * 1024;

  /** What the bodies of other requests may hold before a large one is turned away. */
  private static final long MAX_OTHER_BODY_BYTES = 8 << 20;

  /** What answers that one user has yet to read may hold before their requests are turned away. */
  private static final long MAX_UNSENT_BYTES = 32 << 20;

  private final Supplier<Routes> table;
  private final Guards guards;
  private final Executor workers;
  private @Nullable List<Route> routes;
  private final Map<String, Long> unsentBytes = new ConcurrentHashMap<>();
  private int connections;
  private long bodyBytes;

  /** The table is built for the first request, to keep it out of the broker's start. */
  public HttpServer(Supplier<Routes> table, Guards guards, Executor workers) {
    this.table = table;
    this.guards = guards;
    this.workers = workers;
  }

  /** Takes over a newly accepted socket. */
  public void serve(Channel socket, @Nullable Tls tls) {
    if (connections >= MAX_CONNECTIONS) {
      socket.close();
      return;
    }
    connections++;
    socket.closeFuture().addListener(closed -> connections--);
    if (tls != null) {
      tls.secure(socket);
    }
    socket
        .pipeline()
        .addLast(
            new HttpServerCodec(MAX_LINE_BYTES, MAX_HEADER_BYTES, CHUNK_BYTES),
            new ChunkedWriteHandler(),
            new HttpConnection(this));
  }

  CompletionStage<Admission> admit(HttpRequest head, InetAddress peer) {
    if (routes == null) {
      routes = table.get().list();
    }
    return Admission.decide(head, peer, routes, guards);
  }

  /** Runs a handler. Its answer counts against a limit until it is reported as {@link #sent}. */
  CompletionStage<Response> work(String user, Supplier<Response> handler) {
    return CompletableFuture.completedStage(handler)
        .thenApplyAsync(same -> runIfThereIsRoom(user, handler), workers)
        .handle(
            (response, thrown) -> {
              Response answer = response != null ? response : Response.failure(thrown);
              countUnsent(user, answer.body().length);
              return answer;
            });
  }

  /** Asks first, because the answer to a get that has consumed messages must not be dropped. */
  private Response runIfThereIsRoom(String user, Supplier<Response> handler) {
    return unsentBytes.getOrDefault(user, 0L) > MAX_UNSENT_BYTES
        ? Response.error(503, "this user's clients have yet to read large answers")
        : handler.get();
  }

  void sent(String user, Response response) {
    countUnsent(user, -response.body().length);
  }

  private void countUnsent(String user, long change) {
    unsentBytes.merge(user, change, Long::sum);
    unsentBytes.remove(user, 0L);
  }

  /** Accounts for more of a body, unless it is large and others already hold too much. */
  boolean reserve(int more, int alreadyHeld) {
    if (more + alreadyHeld > CHUNK_BYTES && bodyBytes - alreadyHeld > MAX_OTHER_BODY_BYTES) {
      return false;
    }
    bodyBytes += more;
    return true;
  }

  void release(int bytes) {
    bodyBytes -= bytes;
  }
}
