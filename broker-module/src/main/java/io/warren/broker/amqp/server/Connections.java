package io.warren.broker.amqp.server;

import java.util.List;

/** The open AMQP connections, for operators. Call it on the engine thread. */
public interface Connections {
  /** The connections that have entered a virtual host, oldest first. */
  List<ConnectionStatus> list();

  /** Closes the named connection with {@code CONNECTION_FORCED}; false if there is none. */
  boolean close(String name, String reason);
}
