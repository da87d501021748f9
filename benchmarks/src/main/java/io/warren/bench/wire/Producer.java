package io.warren.bench.wire;

import io.warren.broker.amqp.codec.Method;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** One publishing connection of a flow. */
final class Producer implements AutoCloseable {
  private final Wire wire;
  private final Flow flow;
  private final int id;
  private final byte[] body;

  int sent;
  long fingerprint;

  Producer(int port, Flow flow, int id) throws IOException {
    this.wire = new Wire(port);
    this.flow = flow;
    this.id = id;
    this.body = new byte[flow.size];
    new Random(id).nextBytes(body);
    if (flow.transactional) {
      wire.call(Method.TX_SELECT);
    } else if (flow.window > 0) {
      wire.selectConfirms();
    }
  }

  /** Sends until the time or the count is reached, and waits for what is unconfirmed. */
  void send(long nanos, int most) throws IOException {
    ByteBuffer stamp = ByteBuffer.wrap(body);
    boolean paced = Double.isFinite(flow.rate);
    long start = System.nanoTime();
    for (long now = start; now - start < nanos && sent < most; now = System.nanoTime()) {
      // Latency counts from when a message was due, so a broker that stalls the sender pays for it.
      long due = paced ? start + (long) (sent * 1e9 / flow.rate) : now;
      if (due > now) {
        wire.flush();
        LockSupport.parkNanos(due - now);
        continue;
      }
      Stamp.write(stamp, id, sent, due);
      fingerprint += Stamp.fingerprint(stamp);
      wire.publish(flow.exchange, flow.key.apply(sent), flow.properties.apply(sent), body);
      sent++;
      if (flow.transactional) {
        wire.call(Method.TX_COMMIT);
      }
      awaitConfirms(flow.window - 1);
    }
    awaitConfirms(0);
    wire.flush();
  }

  private void awaitConfirms(int mayRemain) throws IOException {
    while (flow.window > 0 && sent - wire.incoming.confirmed > mayRemain) {
      wire.read();
    }
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
