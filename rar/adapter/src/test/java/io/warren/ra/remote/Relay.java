package io.warren.ra.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** A network between the adapter and a broker on loopback, which can fail at a chosen moment. */
final class Relay implements AutoCloseable {
  enum Fault {
    /** The connection ends before the request reaches the broker. */
    LOSE_REQUEST,
    /** It ends after the broker has answered, and before the answer arrives. */
    LOSE_ANSWER,
    /** It ends for the client only. The request reaches the broker at {@link #deliverLate}. */
    DELAY_REQUEST,
    /** Nothing more is read from the client. */
    STALL
  }

  private record Trap(String text, Fault fault, boolean thenDown) {}

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private final CompletableFuture<Void> late = new CompletableFuture<>();
  private final CompletableFuture<Void> lateAnswered = new CompletableFuture<>();
  private volatile int target;
  private volatile boolean down;

  Relay(int target) throws IOException {
    this.target = target;
    spawn(
        () -> {
          while (true) {
            Socket client = listener.accept();
            spawn(() -> serve(client));
          }
        });
  }

  String address() {
    return "amqp://127.0.0.1:" + listener.getLocalPort();
  }

  /** Makes the next request that contains the text fail, and perhaps the whole network with it. */
  void fail(String text, Fault fault, boolean thenDown) {
    trap.set(new Trap(text, fault, thenDown));
  }

  /** Returns when the broker has reacted. */
  void deliverLate() {
    late.complete(null);
    lateAnswered.join();
  }

  /** Nothing that a client writes after this reaches the broker over a connection it has now. */
  void down() throws IOException {
    down = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  void up() {
    down = false;
  }

  void leadTo(int port) {
    target = port;
  }

  private void serve(Socket client) throws IOException {
    sockets.add(client); // Before the check, or it could miss both that and the closing.
    try (client;
        Socket broker = down ? null : new Socket(InetAddress.getLoopbackAddress(), target)) {
      if (broker == null) {
        return;
      }
      client.setTcpNoDelay(true);
      broker.setTcpNoDelay(true);
      var answered = new AtomicReference<CompletableFuture<Void>>();
      spawn(() -> answer(broker, client, answered));
      byte[] buffer = new byte[65_536];
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        if (client.isClosed()) {
          return; // A read that was blocked can still bring bytes that were sent after the close.
        }
        byte[] bytes = Arrays.copyOf(buffer, count);
        Trap set = trap.get();
        if (set != null
            && new String(bytes, ISO_8859_1).contains(set.text)
            && trap.compareAndSet(set, null)) {
          spring(set, bytes, client, broker, answered);
          return;
        }
        broker.getOutputStream().write(bytes);
      }
    } finally {
      sockets.remove(client);
    }
  }

  private void spring(
      Trap set,
      byte[] request,
      Socket client,
      Socket broker,
      AtomicReference<CompletableFuture<Void>> answered)
      throws IOException {
    if (set.fault == Fault.STALL) {
      late.join();
    } else if (set.fault == Fault.LOSE_ANSWER) {
      answered.set(new CompletableFuture<>());
      broker.getOutputStream().write(request);
      answered.get().join();
    } else if (set.fault == Fault.DELAY_REQUEST) {
      answered.set(lateAnswered);
      client.close();
      late.join();
      broker.getOutputStream().write(request);
      // A channel.open, whose answer shows that the broker has read this far.
      broker.getOutputStream().write(new byte[] {1, 0, 9, 0, 0, 0, 5, 0, 20, 0, 10, 0, -50});
      lateAnswered.join();
    }
    if (set.thenDown) {
      down();
    }
  }

  private void answer(Socket broker, Socket client, AtomicReference<CompletableFuture<Void>> seen)
      throws IOException {
    try (client) {
      byte[] buffer = new byte[65_536];
      for (int count; (count = broker.getInputStream().read(buffer)) > 0; ) {
        CompletableFuture<Void> awaited = seen.get();
        if (awaited == null) {
          client.getOutputStream().write(buffer, 0, count);
        } else if (awaited != lateAnswered || late.isDone()) {
          awaited.complete(null);
        }
      }
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void spawn(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException e) {
                // A closed socket is how every one of these threads ends.
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    late.complete(null);
    down();
  }
}
