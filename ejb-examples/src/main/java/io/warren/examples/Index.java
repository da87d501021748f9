package io.warren.examples;

import jakarta.enterprise.context.RequestScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

/** Says what there is to try. */
@RequestScoped
@Path("/")
@Produces(Examples.TEXT)
public class Index {
  @GET
  public String list() {
    return """
        Warren examples. POST to one to run it, then GET it to see what happened.

        NAME          SHOWS                                      OPTIONAL BODY
        work-queue    workers sharing a queue                    file names, one a line
        log-routing   routing by topic                           lines like: billing.error Card declined
        gateway       a quick front and a slow analyser          a request like: GET /checkout
        rpc           a request and its reply                    a quantity and a product: 3 carrots
        unpaid-order  a delay, by expiry and dead-lettering      an item
        order         a row and a message in one transaction     an item

        POST unpaid-order/ID/payment within 2 s to keep an order. POST order?fail=true to roll one back.
        """;
  }
}
