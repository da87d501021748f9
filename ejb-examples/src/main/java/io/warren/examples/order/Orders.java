package io.warren.examples.order;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.examples.Examples;
import io.warren.examples.Input;
import io.warren.examples.Journal;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;

/** Saves an order and tells shipping about it. */
@RequestScoped
@Path("order")
@Produces(Examples.TEXT)
public class Orders {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @PersistenceContext EntityManager database;
  @Resource TransactionSynchronizationRegistry transaction;
  @Inject Journal journal;

  @POST
  @Transactional
  public String place(String body, @QueryParam("fail") boolean fail) {
    var order = new PurchaseOrder(Input.line(body, "a crate of carrots"));
    database.persist(order);
    warren.sender().send("orders.placed", AmqpMessage.ofText(order.id()));
    if (fail) {
      transaction.setRollbackOnly();
      return "rolled back: there is neither a row nor a message\n";
    }
    return order + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("order");
  }
}
