package io.warren.broker.amqp;

import static io.warren.broker.amqp.codec.Method.BASIC_ACK;
import static io.warren.broker.amqp.codec.Method.BASIC_CONSUME;
import static io.warren.broker.amqp.codec.Method.BASIC_GET;
import static io.warren.broker.amqp.codec.Method.BASIC_PUBLISH;
import static io.warren.broker.amqp.codec.Method.CHANNEL_CLOSE;
import static io.warren.broker.amqp.codec.Method.CHANNEL_OPEN;
import static io.warren.broker.amqp.codec.Method.CONFIRM_SELECT;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE;
import static io.warren.broker.amqp.codec.Method.CONNECTION_OPEN;
import static io.warren.broker.amqp.codec.Method.CONNECTION_START_OK;
import static io.warren.broker.amqp.codec.Method.CONNECTION_TUNE_OK;
import static io.warren.broker.amqp.codec.Method.QUEUE_DECLARE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.impl.AMQCommand;
import com.rabbitmq.client.impl.Frame;
import io.warren.broker.amqp.codec.FrameWriter;
import io.warren.broker.amqp.codec.Method;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * A client that sends exactly the frames a test gives it, in one write when it next reads. What
 * comes back is decoded by RabbitMQ's client, so that the codec is not its own judge.
 */
public final class WireClient implements AutoCloseable {
  public static final FieldTable CAPABLE =
      FieldTable.of(
          Map.of(
              "capabilities",
              Map.of(
                  "authentication_failure_close", true,
                  "connection.blocked", true,
                  "consumer_cancel_notify", true)));

  private final Socket socket = new Socket();
  private final DataInputStream in;
  private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
  public final FrameWriter out = new FrameWriter(unsent::write);

  public WireClient(int port) throws IOException {
    socket.setReceiveBufferSize(64 * 1024);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Connects as guest, and opens channel 1. */
  public static WireClient open(int port) throws IOException {
    return new WireClient(port).logIn(CAPABLE).tune(0, 0, 0).enter();
  }

  public WireClient startOk(FieldTable properties, String mechanism, byte[] response)
      throws IOException {
    out.protocolHeader();
    expect(AMQP.Connection.Start.class);
    out.method(0, CONNECTION_START_OK)
        .table(properties)
        .shortString(mechanism)
        .longString(response)
        .shortString("en_US")
        .end();
    return this;
  }

  public WireClient logIn(FieldTable properties) throws IOException {
    startOk(properties, "PLAIN", "\0guest\0guest".getBytes(UTF_8));
    expect(AMQP.Connection.Tune.class);
    return this;
  }

  public WireClient tune(int channelMax, int frameMax, int heartbeat) {
    out.method(0, CONNECTION_TUNE_OK).uint16(channelMax).uint32(frameMax).uint16(heartbeat).end();
    out.frameMax(frameMax == 0 ? 131_072 : frameMax);
    return this;
  }

  public WireClient askFor(String virtualHost) {
    out.method(0, CONNECTION_OPEN).shortString(virtualHost).shortString("").bit(false).end();
    return this;
  }

  public WireClient enter() throws IOException {
    askFor("/").expect(AMQP.Connection.OpenOk.class);
    openChannel(1).expect(AMQP.Channel.OpenOk.class);
    return this;
  }

  public WireClient openChannel(int channel) {
    out.method(channel, CHANNEL_OPEN).shortString("").end();
    return this;
  }

  public WireClient close(int channel) {
    out.method(channel, channel == 0 ? CONNECTION_CLOSE : CHANNEL_CLOSE)
        .uint16(200)
        .shortString("")
        .uint32(0)
        .end();
    return this;
  }

  public WireClient send(int channel, Method withoutArguments) {
    out.method(channel, withoutArguments).end();
    return this;
  }

  public WireClient declare(String queue, boolean passive, boolean noWait) {
    about(QUEUE_DECLARE, queue)
        .bit(passive)
        .bit(true)
        .bit(false)
        .bit(false)
        .bit(noWait)
        .table(FieldTable.EMPTY)
        .end();
    return this;
  }

  public WireClient consume(String queue, boolean autoAck) {
    about(BASIC_CONSUME, queue)
        .shortString("")
        .bit(false)
        .bit(autoAck)
        .table(FieldTable.EMPTY)
        .end();
    return this;
  }

  public WireClient get(String queue) {
    about(BASIC_GET, queue).bit(true).end();
    return this;
  }

  public WireClient ack(long tag) {
    out.method(1, BASIC_ACK).int64(tag).bit(false).end();
    return this;
  }

  public WireClient selectConfirms() throws IOException {
    out.method(1, CONFIRM_SELECT).bit(false).end();
    expect(AMQP.Confirm.SelectOk.class);
    return this;
  }

  /** Starts a method on channel 1 with the reserved field and the name that most begin with. */
  public FrameWriter about(Method method, String name) {
    return out.method(1, method).uint16(0).shortString(name);
  }

  public FrameWriter publishing(String queue) {
    return about(BASIC_PUBLISH, "").shortString(queue).bit(false);
  }

  public WireClient publish(String queue, byte[] body) {
    publishing(queue).end(MessageProperties.PERSISTENT, body);
    return this;
  }

  public WireClient contentHeader(int channel, int classId, long bodySize) {
    return frame(
        2, channel, ByteBuffer.allocate(14).putInt(classId << 16).putLong(bodySize).array());
  }

  public WireClient frame(int type, int channel, byte[] payload) {
    return prefix(type, channel, payload.length).bytes(payload).bytes((byte) 0xCE);
  }

  public WireClient prefix(int type, int channel, int size) {
    return bytes(
        ByteBuffer.allocate(7).put((byte) type).putShort((short) channel).putInt(size).array());
  }

  public WireClient bytes(byte... bytes) {
    unsent.writeBytes(bytes);
    return this;
  }

  public WireClient flush() throws IOException {
    unsent.writeTo(socket.getOutputStream());
    unsent.reset();
    return this;
  }

  public Frame nextFrame() throws IOException {
    flush();
    int type = in.readUnsignedByte();
    Frame frame = new Frame(type, in.readUnsignedShort(), in.readNBytes(in.readInt()));
    assertThat(in.readUnsignedByte()).isEqualTo(0xCE);
    return frame;
  }

  /** The next method with its content, after any heartbeats. */
  public AMQCommand next() throws IOException {
    AMQCommand command = new AMQCommand();
    for (Frame frame = nextFrame(); frame.getType() == 8 || !command.handleFrame(frame); ) {
      frame = nextFrame();
    }
    return command;
  }

  public <T> T expect(Class<T> method) throws IOException {
    Object next = next().getMethod();
    assertThat(next).isInstanceOf(method);
    return method.cast(next);
  }

  public AMQP.Connection.Close expectClose(int code) throws IOException {
    AMQP.Connection.Close close = expect(AMQP.Connection.Close.class);
    assertThat(close.getReplyCode()).as(close.getReplyText()).isEqualTo(code);
    return close;
  }

  /** Everything up to the end of the stream. */
  public byte[] rest() throws IOException {
    flush();
    return in.readAllBytes();
  }

  public int localPort() {
    return socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
