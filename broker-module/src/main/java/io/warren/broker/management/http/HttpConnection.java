package io.warren.broker.management.http;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.stream.ChunkedStream;
import io.netty.util.ReferenceCountUtil;
import io.warren.broker.management.http.Admission.Admitted;
import io.warren.broker.management.http.Admission.Refused;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Takes one request at a time through its guards, its body and its handler. The socket is not read
 * while a request waits, so nobody can make the server hold a body before logging in.
 */
final class HttpConnection extends ChannelInboundHandlerAdapter {
  private static final System.Logger LOG = System.getLogger(HttpConnection.class.getName());
  private static final int HEAD_SECONDS = 60;
  private static final int TRANSFER_SECONDS = 300;
  private static final int LINGER_SECONDS = 5;
  private static final int CHUNK_BYTES = 64 * 1024;

  private static final Map<String, String> PROTECTIONS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none';"
              + " frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cache-Control",
          "no-store");

  private record Incoming(HttpRequest head, Admission admission, ByteArrayOutputStream body) {}

  private final HttpServer server;
  private final Queue<HttpObject> unread = new ArrayDeque<>();
  private @Nullable Incoming incoming;
  private @Nullable Future<?> deadline;
  private boolean waiting;
  private boolean discarding;

  HttpConnection(HttpServer server) {
    this.server = server;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    closeAfter(context, HEAD_SECONDS);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    unread.add((HttpObject) message);
    proceed(context);
  }

  private void proceed(ChannelHandlerContext context) {
    while (!waiting && !unread.isEmpty()) {
      HttpObject next = unread.remove();
      try {
        if (!discarding) {
          take(context, next);
        }
      } finally {
        ReferenceCountUtil.release(next);
      }
    }
    context.channel().config().setAutoRead(!waiting);
  }

  private void take(ChannelHandlerContext context, HttpObject next) {
    if (next.decoderResult().isFailure()) {
      refuseAndClose(context, null, Response.error(400, "the request is malformed or too long"));
    } else if (next instanceof HttpRequest head) {
      waiting = true;
      server
          .admit(head, ((InetSocketAddress) context.channel().remoteAddress()).getAddress())
          .thenAcceptAsync(admission -> begin(context, head, admission), context.executor());
    } else if (next instanceof HttpContent content && incoming != null) {
      receive(context, incoming, content);
    }
  }

  private void begin(ChannelHandlerContext context, HttpRequest head, Admission admission) {
    waiting = false;
    long length = HttpUtil.getContentLength(head, 0L);
    if (admission instanceof Refused refused
        && (length > 0 || HttpUtil.isTransferEncodingChunked(head))) {
      refuseAndClose(context, head, refused.response());
    } else if (admission instanceof Admitted admitted && length > admitted.maxBodyBytes()) {
      refuseAndClose(context, head, tooLarge(admitted));
    } else {
      incoming = new Incoming(head, admission, new ByteArrayOutputStream());
      closeAfter(context, TRANSFER_SECONDS);
      if (HttpUtil.is100ContinueExpected(head)) {
        context.writeAndFlush(
            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
      }
    }
    proceed(context);
  }

  private void receive(ChannelHandlerContext context, Incoming request, HttpContent content) {
    if (request.admission() instanceof Refused refused) {
      waiting = true;
      respond(context, request.head(), refused.response());
      return;
    }
    Admitted admitted = (Admitted) request.admission();
    int size = content.content().readableBytes();
    if (size > admitted.maxBodyBytes() - request.body().size()) {
      refuseAndClose(context, request.head(), tooLarge(admitted));
    } else if (!server.reserve(size, request.body().size())) {
      refuseAndClose(context, request.head(), Response.error(503, "too many uploads at once"));
    } else {
      request.body().writeBytes(ByteBufUtil.getBytes(content.content()));
      if (content instanceof LastHttpContent) {
        handle(context, request, admitted);
      }
    }
  }

  private void handle(ChannelHandlerContext context, Incoming request, Admitted admitted) {
    waiting = true;
    incoming = null;
    cancelDeadline();
    HttpRequest head = request.head();
    byte[] body = request.body().toByteArray();
    server
        .work(admitted.user(), () -> admitted.handler().apply(body))
        .thenAcceptAsync(
            response -> {
              server.release(body.length);
              respond(context, head, response)
                  .addListener(done -> server.sent(admitted.user(), response));
            },
            context.executor());
  }

  private static Response tooLarge(Admitted admitted) {
    return Response.error(413, "the body may have at most " + admitted.maxBodyBytes() + " bytes");
  }

  private ChannelFuture respond(
      ChannelHandlerContext context, HttpRequest head, Response response) {
    dropBody();
    closeAfter(context, TRANSFER_SECONDS);
    boolean keepAlive = HttpUtil.isKeepAlive(head);
    return write(context, head, response, keepAlive)
        .addListener(
            written -> {
              if (keepAlive && written.isSuccess()) {
                waiting = false;
                closeAfter(context, HEAD_SECONDS);
                proceed(context);
              } else {
                context.close();
              }
            });
  }

  /** Closing with input unread would reset the socket, and the client would lose the answer. */
  private void refuseAndClose(
      ChannelHandlerContext context, @Nullable HttpRequest head, Response response) {
    dropBody();
    discarding = true;
    closeAfter(context, LINGER_SECONDS);
    write(context, head, response, false);
  }

  private static ChannelFuture write(
      ChannelHandlerContext context, @Nullable HttpRequest head, Response response, boolean keep) {
    HttpResponse start =
        new DefaultHttpResponse(
            HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(response.status()));
    PROTECTIONS.forEach(start.headers()::set);
    response.headers().forEach(start.headers()::set);
    HttpUtil.setContentLength(start, response.body().length);
    HttpUtil.setKeepAlive(start, keep);
    // A script asks for the password itself, and does not want the browser's dialog.
    if (response.status() == 401 && head != null && !head.headers().contains("x-requested-with")) {
      start.headers().set("WWW-Authenticate", "Basic realm=\"Warren\", charset=\"UTF-8\"");
    }
    context.write(start);
    return context.writeAndFlush(
        new HttpChunkedInput(
            new ChunkedStream(new ByteArrayInputStream(response.body()), CHUNK_BYTES)));
  }

  private void dropBody() {
    if (incoming != null) {
      server.release(incoming.body().size());
      incoming = null;
    }
  }

  private void closeAfter(ChannelHandlerContext context, int seconds) {
    cancelDeadline();
    if (context.channel().isActive()) {
      deadline = context.executor().schedule(() -> context.close(), seconds, TimeUnit.SECONDS);
    }
  }

  private void cancelDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    cancelDeadline();
    dropBody();
    discarding = true;
    unread.forEach(ReferenceCountUtil::release);
    unread.clear();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.log(Level.DEBUG, "Closing an HTTP connection: {0}", cause.getClass().getName());
    context.close();
  }
}
