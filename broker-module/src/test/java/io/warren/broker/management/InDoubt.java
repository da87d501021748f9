package io.warren.broker.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warren.broker.Broker;
import io.warren.broker.error.BrokerException;
import io.warren.broker.message.Message;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.Access;
import io.warren.broker.session.BranchId;
import io.warren.broker.session.Client;
import io.warren.broker.session.Delivery;
import io.warren.broker.session.Gateway;
import io.warren.broker.session.SessionListener;
import io.warren.broker.session.Transaction;
import java.util.concurrent.CompletableFuture;

/** Leaves transactions prepared, as a server does that dies before it commits. */
public final class InDoubt implements SessionListener {
  private InDoubt() {}

  /** Returns the id of a branch that would publish this body. */
  public static String publish(Broker broker, String queue, String body) {
    BranchId id = BranchId.of(1, body.getBytes(UTF_8), new byte[] {1});
    Message message = new Message("", queue, MessageProperties.NONE, body.getBytes(UTF_8));
    Gateway gateway = broker.gateway();
    Runnable prepare =
        () -> {
          Client client = gateway.connect("/", Access.unrestricted("test"), cause -> {});
          Transaction transaction = gateway.begin();
          client.openSession(new InDoubt()).publish(message, transaction);
          transaction.prepare(id, "");
          client.close();
        };
    CompletableFuture.runAsync(prepare, gateway.executor()).join();
    return id.toString();
  }

  @Override
  public boolean canReceive() {
    return false;
  }

  @Override
  public void deliver(String consumerTag, Delivery delivery) {}

  @Override
  public void cancelled(String consumerTag) {}

  @Override
  public void closed(BrokerException cause) {}
}
