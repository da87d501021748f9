package io.warren.extension.shop;

import io.warren.api.AmqpConnection;
import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.api.AmqpSender;
import io.warren.extension.shop.OrderListener.Order;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.resource.ConnectionFactoryDefinition;
import jakarta.resource.spi.TransactionSupport.TransactionSupportLevel;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.concurrent.Semaphore;

/** Each way to send an order. */
@ConnectionFactoryDefinition(
    name = "java:app/shop/Factory",
    interfaceName = "io.warren.api.AmqpConnectionFactory",
    resourceAdapter = "warren",
    transactionSupport = TransactionSupportLevel.XATransaction)
@RequestScoped
@Transactional
@Path("orders")
public class Orders {
  private static final Semaphore RELEASE = new Semaphore(0);

  @Inject AmqpSender sender;
  @Inject AmqpConnectionFactory factory;

  @Resource(lookup = "java:app/shop/Factory")
  AmqpConnectionFactory ownFactory;

  @Resource TransactionSynchronizationRegistry transaction;

  @POST
  public void place(String item) {
    sender.send("orders", AmqpMessage.ofJson(new Order(item)));
  }

  @POST
  @Path("by-factory")
  public void placeByFactory(String item) {
    try (AmqpConnection connection = factory.connect()) {
      connection.send("orders", AmqpMessage.ofJson(new Order(item)));
    }
  }

  @POST
  @Path("by-own-factory")
  public void placeByOwnFactory(String item) {
    ownFactory.sender().send("orders", AmqpMessage.ofJson(new Order(item)));
  }

  @POST
  @Path("rolled-back")
  public void placeAndRollBack(String item) {
    place(item);
    transaction.setRollbackOnly();
  }

  /** Whichever end the manager starts from, the JVM halts before Warren hears the decision. */
  @POST
  @Path("halted")
  public void placeAndHalt(String item) throws Exception {
    Runnable halt = () -> Runtime.getRuntime().halt(9);
    new Bystander(halt).enlist();
    place(item);
    new Bystander(halt).enlist();
  }

  /** Leaves Warren's branch prepared until {@link #release}. */
  @POST
  @Path("stalled")
  public void placeAndStall(String item) throws Exception {
    new Bystander(RELEASE::acquireUninterruptibly).enlist();
    place(item);
  }

  @POST
  @Path("release")
  public void release() {
    RELEASE.release();
  }
}
