package io.warren.broker.amqp.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The constants of framing. A frame is: type (1), channel (2), size (4), payload, end (1). */
public final class Frames {
  /** The eight bytes that open a connection: "AMQP", 0, 0, 9, 1. */
  public static final long PROTOCOL_HEADER = 0x414D_5150_0000_0901L;

  /** The least frame-max that a peer may ask for. */
  public static final int MIN_FRAME_MAX = 4096;

  static final int METHOD = 1;
  static final int HEADER = 2;
  static final int BODY = 3;
  static final int HEARTBEAT = 8;
  static final int END = 0xCE;

  /** The bytes before a payload. */
  static final int PREFIX = 7;

  /** The bytes around a payload. */
  static final int OVERHEAD = PREFIX + 1;

  static final VarHandle SHORT = view(short[].class);
  static final VarHandle INT = view(int[].class);
  static final VarHandle LONG = view(long[].class);

  private Frames() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.BIG_ENDIAN);
  }
}
