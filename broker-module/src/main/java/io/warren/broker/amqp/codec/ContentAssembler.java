package io.warren.broker.amqp.codec;

import static io.warren.broker.error.ReplyCode.FRAME_ERROR;
import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;
import static io.warren.broker.error.ReplyCode.UNEXPECTED_FRAME;

import io.netty.buffer.ByteBuf;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;

/** Builds one channel's messages from their content header and body frames. */
public final class ContentAssembler {
  /** Larger properties are not worth the memory of remembering. */
  private static final int REMEMBERED_PROPERTIES = 512;

  private enum Expecting {
    METHOD,
    HEADER,
    BODY
  }

  private final GrowingBytes body;
  private final Memory memory;
  private final int maxBodySize;

  private Expecting expecting = Expecting.METHOD;
  private MessageProperties properties = MessageProperties.NONE;
  private int bodySize;

  public ContentAssembler(int maxBodySize, Memory memory) {
    this.maxBodySize = maxBodySize;
    this.memory = memory;
    this.body = new GrowingBytes(memory, 0);
  }

  /** A method that carries content has arrived. */
  public void begin() {
    expecting = Expecting.HEADER;
  }

  /** Refuses a method that arrives where content is due. */
  public void checkIdle(Method arrived) {
    if (expecting != Expecting.METHOD) {
      throw UNEXPECTED_FRAME.because("expected content, got " + arrived);
    }
  }

  public void header(Arguments header) {
    expect(Expecting.HEADER, "header");
    int classId = header.uint16();
    if (classId != Method.BASIC_CLASS) {
      throw UNEXPECTED_FRAME.because("expected a content header of class 60, got class " + classId);
    }
    header.uint16(); // weight
    long size = header.int64();
    if (size < 0 || size > maxBodySize) {
      throw PRECONDITION_FAILED.because(
          "message size %s is larger than configured max size %d"
              .formatted(Long.toUnsignedString(size), maxBodySize));
    }
    properties = header.properties(properties);
    bodySize = (int) size;
    expecting = Expecting.BODY;
    if (hasLargeProperties()) {
      memory.charge(properties.wire().length);
    }
  }

  /** Reads the next {@code count} bytes of the body, or none and returns false to wait. */
  public boolean append(ByteBuf in, int count) {
    checkBodyDue();
    if (count > bodySize - body.size()) {
      throw FRAME_ERROR.because("the body is longer than the " + bodySize + " bytes announced");
    }
    return body.append(in, count, bodySize);
  }

  /** Refuses a body frame that no content header announced. */
  public void checkBodyDue() {
    expect(Expecting.BODY, "body");
  }

  public boolean isComplete() {
    return expecting == Expecting.BODY && body.size() == bodySize;
  }

  /** Hands over the {@linkplain #isComplete complete} message. */
  public Message finish(String exchange, String routingKey) {
    Message message = new Message(exchange, routingKey, properties, body.array());
    discard();
    return message;
  }

  /** Drops what has arrived of a message. */
  public void discard() {
    if (hasLargeProperties()) {
      memory.giveBack(properties.wire().length);
      properties = MessageProperties.NONE;
    }
    body.clear();
    expecting = Expecting.METHOD;
  }

  private boolean hasLargeProperties() {
    return properties.wire().length > REMEMBERED_PROPERTIES;
  }

  private void expect(Expecting wanted, String frame) {
    if (expecting != wanted) {
      throw UNEXPECTED_FRAME.because("a content " + frame + " frame is not due here");
    }
  }
}
