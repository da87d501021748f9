package io.warren.broker.amqp.server;

import static io.warren.broker.amqp.WireClient.CAPABLE;
import static io.warren.broker.amqp.codec.Method.CONNECTION_CLOSE_OK;
import static io.warren.broker.amqp.codec.Method.TX_COMMIT;
import static io.warren.broker.amqp.codec.Method.TX_ROLLBACK;
import static io.warren.broker.amqp.codec.Method.TX_SELECT;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import io.warren.broker.amqp.ClientFixture;
import io.warren.broker.amqp.WireClient;
import io.warren.broker.session.Pressure;
import io.warren.broker.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SlowDiskTest extends ClientFixture {
  private SteeredServer server;
  private WireClient client;

  @BeforeEach
  void steer() throws Exception {
    queue("q");
    server = new SteeredServer(broker.gateway(), Settings.defaults());
    client = WireClient.open(server.port);
  }

  @AfterEach
  void disconnect() throws Exception {
    client.close();
  }

  /** Shows that nothing is on its way before the answer to a request on another channel. */
  private void assertSilence(int spareChannel) throws IOException {
    client.openChannel(spareChannel).expect(AMQP.Channel.OpenOk.class);
  }

  @Test
  void confirmsOnlyAfterTheSync() throws Exception {
    client.selectConfirms();
    server.holdSyncs();
    client.publish("q", new byte[1]).publish("q", new byte[1]);
    assertSilence(2);
    assertSilence(3);
    assertThat(server.connections().get(0).channels().get(0).unconfirmed()).isEqualTo(2);

    server.releaseSyncs();

    assertThat(client.expect(AMQP.Basic.Ack.class).getDeliveryTag()).isEqualTo(2);
  }

  @Test
  void keepsPipelinedRepliesAndDeliveriesInOrder() throws Exception {
    send("q", "1", "2");
    roundTrip(channel);
    server.holdSyncs();
    client.declare("r", false, false).get("q").consume("q", true);
    client.send(1, TX_SELECT).send(1, TX_COMMIT).send(1, TX_ROLLBACK);
    assertSilence(2);

    server.releaseSyncs();

    client.expect(AMQP.Queue.DeclareOk.class);
    assertThat(client.expect(AMQP.Basic.GetOk.class).getDeliveryTag()).isEqualTo(1);
    client.expect(AMQP.Basic.ConsumeOk.class);
    client.expect(AMQP.Tx.SelectOk.class);
    client.expect(AMQP.Tx.CommitOk.class);
    client.expect(AMQP.Tx.RollbackOk.class);
    assertThat(client.expect(AMQP.Basic.Deliver.class).getDeliveryTag()).isEqualTo(2);
  }

  @Test
  void closesAfterTheRepliesThatItOwes() throws Exception {
    client.selectConfirms();
    server.holdSyncs();
    client.publish("q", new byte[1]).close(1).openChannel(1).get("missing").close(0).flush();
    eventually().until(() -> server.connections().isEmpty());

    server.releaseSyncs();

    client.expect(AMQP.Basic.Ack.class);
    client.expect(AMQP.Channel.CloseOk.class);
    client.expect(AMQP.Channel.OpenOk.class);
    client.expect(AMQP.Channel.Close.class);
    client.expect(AMQP.Connection.CloseOk.class);
    assertThat(client.rest()).isEmpty();
  }

  @Test
  void stopsReadingWhileTooManyRepliesWait() throws Exception {
    int requests = 20_000;
    server.holdSyncs();
    for (int i = 0; i < requests; i++) {
      client.declare("q", true, false);
    }
    CompletableFuture<?> sending = MemoryBoundsTest.flushInBackground(client);
    eventually().until(() -> server.awaitingSync() >= 4096);
    roundTrip(channel);
    assertThat(server.awaitingSync()).isEqualTo(4096);

    server.releaseSyncs();

    sending.join();
    for (int i = 0; i < requests; i++) {
      client.expect(AMQP.Queue.DeclareOk.class);
    }
  }

  @Test
  void blocksPublishersButNotConsumersOnLowDisk() throws Exception {
    send("q", "waiting");
    server.pressure(Pressure.LOW_DISK);
    client.publish("q", new byte[] {'1'}).publish("q", new byte[] {'2'});
    client.expect(AMQP.Connection.Blocked.class);

    try (WireClient consumer = WireClient.open(server.port)) {
      consumer.consume("q", false).expect(AMQP.Basic.ConsumeOk.class);
      consumer.ack(consumer.expect(AMQP.Basic.Deliver.class).getDeliveryTag());
      assertThat(server.connections()).map(ConnectionStatus::blocked).containsExactly(true, false);
      consumer.close(0).expect(AMQP.Connection.CloseOk.class);
    }
    assertThat(depth("q")).isZero();
    server.pressure(Pressure.NONE);

    client.expect(AMQP.Connection.Unblocked.class);
    assertSilence(2);
    assertThat(drain("q")).containsExactly("1", "2");
  }

  @Test
  void saysNothingWhileTheLogCatchesUp() throws Exception {
    client.selectConfirms();
    server.pressure(Pressure.LOG_BUSY);
    client.publish("q", new byte[1]).flush();
    eventually().until(server::hasPausedPublishers);
    assertThat(depth("q")).isZero();

    server.pressure(Pressure.NONE);

    client.expect(AMQP.Basic.Ack.class);
  }

  @Test
  void letsWaitingPublishersTakeTurns() throws Exception {
    server.pressure(Pressure.LOW_DISK);
    try (WireClient second = WireClient.open(server.port)) {
      for (int i = 0; i < 3; i++) {
        client.publish("q", new byte[] {'a'});
        second.publish("q", new byte[] {'b'});
      }
      client.expect(AMQP.Connection.Blocked.class);
      second.expect(AMQP.Connection.Blocked.class);

      for (String expected : List.of("a", "b", "a", "b")) {
        server.admitOnePublish();
        assertThat(text(take("q").getBody())).isEqualTo(expected);
      }
    }
  }

  @Test
  void doesNotMissTheHeartbeatsOfAClientItHasPaused() throws Exception {
    server.pressure(Pressure.LOW_DISK);
    try (WireClient paused = new WireClient(server.port).logIn(CAPABLE).tune(0, 0, 1).enter()) {
      paused.publish("q", new byte[1]).expect(AMQP.Connection.Blocked.class);
      for (int halfSeconds = 0; halfSeconds < 7; halfSeconds++) {
        assertThat(paused.nextFrame().getType()).isEqualTo(8);
      }

      server.pressure(Pressure.NONE);

      paused.expect(AMQP.Connection.Unblocked.class);
    }
  }

  @Test
  void closesConnectionsWithTheCauseWhenTheStoreFails() throws Exception {
    client.selectConfirms();
    server.holdSyncs();
    client.publish("q", new byte[1]);
    assertSilence(2);

    server.stopped.completeExceptionally(new IOException("Input/output error"));

    assertThat(client.expectClose(541).getReplyText()).contains("Input/output error");
  }

  @Test
  void letsAnOperatorSeeAndCloseEvenABlockedConnection() throws Exception {
    client.publish("q", new byte[1]).get("q").expect(AMQP.Basic.GetOk.class);
    server.pressure(Pressure.LOW_DISK);
    client.publish("q", new byte[1]).expect(AMQP.Connection.Blocked.class);

    ConnectionStatus status = server.connections().get(0);
    assertThat(status.name())
        .isEqualTo("127.0.0.1:" + client.localPort() + " -> 127.0.0.1:" + server.port);
    assertThat(status.user() + status.virtualHost()).isEqualTo("guest/");
    assertThat(status.clientProperties()).isEqualTo(CAPABLE);
    assertThat(status.channels().get(0).published()).isEqualTo(1);
    assertThat(status.channels().get(0).delivered()).isEqualTo(1);
    assertThat(server.close(status.name(), "maintenance")).isTrue();

    assertThat(client.expectClose(320).getReplyText()).isEqualTo("CONNECTION_FORCED - maintenance");
    assertThat(client.send(0, CONNECTION_CLOSE_OK).rest()).isEmpty();
    assertThat(server.close(status.name(), "again")).isFalse();
  }
}
