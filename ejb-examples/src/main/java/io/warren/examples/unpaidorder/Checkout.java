package io.warren.examples.unpaidorder;

import io.warren.examples.Examples;
import io.warren.examples.Input;
import io.warren.examples.Journal;
import io.warren.examples.order.PurchaseOrder;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;

/** Takes orders, starts their deadlines, and takes payments. */
@RequestScoped
@Path("unpaid-order")
@Produces(Examples.TEXT)
public class Checkout {
  @Inject PaymentDeadlines deadlines;
  @PersistenceContext EntityManager database;
  @Inject Journal journal;

  @POST
  @Transactional
  public String place(String body) {
    var order = new PurchaseOrder(Input.line(body, "a bale of hay"));
    database.persist(order);
    deadlines.start(order.id());
    return order + "\n";
  }

  @POST
  @Path("{id}/payment")
  @Transactional
  public String pay(@PathParam("id") String id) {
    PurchaseOrder order = database.find(PurchaseOrder.class, id);
    if (order == null) {
      throw Input.refusal("There is no order " + id);
    }
    order.conclude(PurchaseOrder.Status.PAID);
    return order + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("unpaid-order");
  }
}
