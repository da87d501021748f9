package io.warren.bench.wire;

import static io.warren.broker.amqp.codec.Method.BASIC_ACK;
import static io.warren.broker.amqp.codec.Method.BASIC_CONSUME;
import static io.warren.broker.amqp.codec.Method.BASIC_GET;
import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static io.warren.broker.amqp.codec.Method.BASIC_QOS;
import static io.warren.broker.amqp.codec.Method.BASIC_REJECT;
import static io.warren.broker.amqp.codec.Method.CHANNEL_OPEN;
import static io.warren.broker.amqp.codec.Method.CONFIRM_SELECT;
import static io.warren.broker.amqp.codec.Method.CONNECTION_OPEN;
import static io.warren.broker.amqp.codec.Method.CONNECTION_START_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_TUNE_OK;
import static io.warren.broker.amqp.codec.Method.EXCHANGE_DECLARE;
import static io.warren.broker.amqp.codec.Method.EXCHANGE_DELETE;
import static io.warren.broker.amqp.codec.Method.QUEUE_BIND;
import static io.warren.broker.amqp.codec.Method.QUEUE_DECLARE;
import static io.warren.broker.amqp.codec.Method.QUEUE_DELETE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.warren.broker.amqp.codec.FrameReader;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Memory;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Map;

/**
 * A blocking AMQP connection to this machine, with one channel. Writes wait for a flush or read.
 */
final class Wire implements AutoCloseable {
  private static final int FRAME_MAX = 131_072;
  private static final int CHANNEL = 1;

  final Incoming incoming = new Incoming();

  private final SocketChannel socket;
  private final ByteBuffer output;
  private final ByteBuffer input;
  private final ByteBuf unread;
  private final FrameWriter out = new FrameWriter(this::write);
  private final FrameReader in = new FrameReader(incoming, FRAME_MAX, Memory.UNLIMITED);

  Wire(int port) throws IOException {
    this(port, 128 << 10);
  }

  Wire(int port, int bufferSize) throws IOException {
    output = ByteBuffer.allocateDirect(bufferSize);
    input = ByteBuffer.allocateDirect(bufferSize);
    unread = Unpooled.wrappedBuffer(input);
    socket = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    out.frameMax(FRAME_MAX);
    out.protocolHeader();
    awaitReply();
    FrameWriter start =
        out.method(0, CONNECTION_START_OK).table(FieldTable.EMPTY).shortString("PLAIN");
    call(start.longString("\0guest\0guest".getBytes(UTF_8)).shortString("en_US"));
    out.method(0, CONNECTION_TUNE_OK).uint16(CHANNEL).uint32(FRAME_MAX).uint16(0).end();
    call(out.method(0, CONNECTION_OPEN).shortString("/").shortString("").bit(false));
    call(method(CHANNEL_OPEN).shortString(""));
  }

  void declareExchange(String name, String type, Map<String, Object> arguments) throws IOException {
    FrameWriter declare = named(EXCHANGE_DECLARE, name).shortString(type).bit(false).bit(true);
    call(declare.table(FieldTable.of(arguments)));
  }

  void deleteExchange(String name) throws IOException {
    call(named(EXCHANGE_DELETE, name).bit(false));
  }

  /** Declares a durable queue and returns how many messages are ready in it. */
  long declareQueue(String name, Map<String, Object> arguments) throws IOException {
    call(named(QUEUE_DECLARE, name).bit(false).bit(true).table(FieldTable.of(arguments)));
    return incoming.declaredMessages;
  }

  void deleteQueue(String name) throws IOException {
    call(named(QUEUE_DELETE, name).bit(false));
  }

  void bind(String queue, String exchange, String key, Map<String, Object> arguments)
      throws IOException {
    FrameWriter bind = named(QUEUE_BIND, queue).shortString(exchange).shortString(key).bit(false);
    call(bind.table(FieldTable.of(arguments)));
  }

  void prefetch(int count) throws IOException {
    call(method(BASIC_QOS).uint32(0).uint16(count).bit(false));
  }

  void selectConfirms() throws IOException {
    call(method(CONFIRM_SELECT).bit(false));
  }

  /** The tag is the queue's name. */
  void consume(String queue, boolean autoAck) throws IOException {
    call(
        named(BASIC_CONSUME, queue)
            .shortString(queue)
            .bit(false)
            .bit(autoAck)
            .table(FieldTable.EMPTY));
  }

  /** Fetches a message, if there is one, into the listener. */
  void get(String queue) throws IOException {
    call(named(BASIC_GET, queue).bit(true));
  }

  void publish(String exchange, String key, MessageProperties properties, byte[] body) {
    named(BASIC_PUBLISH, exchange).shortString(key).bit(false).end(properties, body);
  }

  void ack(long tag) {
    method(BASIC_ACK).int64(tag).bit(false).end();
  }

  void reject(long tag, boolean requeue) {
    method(BASIC_REJECT).int64(tag).bit(requeue).end();
  }

  void call(Method withoutArguments) throws IOException {
    call(method(withoutArguments));
  }

  /** Flushes, then waits for some input and handles it. */
  void read() throws IOException {
    flush();
    if (socket.read(input.clear()) < 0) {
      throw new EOFException("the broker closed the connection");
    }
    int length = input.position();
    input.clear();
    in.read(unread.setIndex(0, length));
  }

  void flush() throws IOException {
    for (output.flip(); output.hasRemaining(); ) {
      socket.write(output);
    }
    output.clear();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private FrameWriter method(Method method) {
    return out.method(CHANNEL, method);
  }

  private FrameWriter named(Method method, String name) {
    return method(method).uint16(0).shortString(name);
  }

  private void call(FrameWriter request) throws IOException {
    request.end();
    awaitReply();
  }

  private void awaitReply() throws IOException {
    for (long before = incoming.replies; incoming.replies == before; ) {
      read();
    }
  }

  private void write(byte[] bytes, int offset, int length) {
    try {
      for (int done = 0; done < length; ) {
        if (!output.hasRemaining()) {
          flush();
        }
        int count = Math.min(length - done, output.remaining());
        output.put(bytes, offset + done, count);
        done += count;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
