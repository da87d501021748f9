package io.warren.broker.amqp.server;

import io.warren.broker.settings.Settings;
import java.time.Duration;

/**
 * What the server allows its clients.
 *
 * @param bufferShare the memory for each direction's buffers, over all connections
 * @param incompletePerConnection how much one connection may have sent of unfinished messages
 * @param channelsInAll how many channels all connections together may have open
 * @param stall how long a connection may hold on to memory that others wait for, doing nothing
 */
record Limits(
    int connections,
    int channelsPerConnection,
    long channelsInAll,
    int messageSize,
    long bufferShare,
    long incompletePerConnection,
    int heartbeatSeconds,
    Duration handshake,
    Duration acknowledgement,
    Duration stall) {

  static final int FRAME_MAX = 131_072;
  static final int FRAME_MAX_BEFORE_LOGIN = 8192;
  static final int BYTES_BEFORE_OPEN = 32_768;

  private static final int CHANNEL_WEIGHT = 1024;

  static Limits of(Settings settings) {
    long budget = settings.get(Settings.MEMORY_BUDGET);
    long messageSize = settings.get(Settings.MAX_MESSAGE_SIZE);
    return new Limits(
        settings.get(Settings.MAX_CONNECTIONS),
        settings.get(Settings.MAX_CHANNELS),
        budget / CHANNEL_WEIGHT,
        (int) messageSize,
        AmqpServer.shareOf(budget) / 2,
        Math.max(budget, 2 * (messageSize + FRAME_MAX)),
        (int) Math.min(0xFFFF, settings.get(Settings.HEARTBEAT).plusMillis(999).toSeconds()),
        settings.get(Settings.HANDSHAKE_TIMEOUT),
        settings.get(Settings.ACKNOWLEDGEMENT_TIMEOUT),
        settings.get(Settings.STALL_TIMEOUT));
  }
}
