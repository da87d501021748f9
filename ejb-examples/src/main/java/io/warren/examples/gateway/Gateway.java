package io.warren.examples.gateway;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.examples.Examples;
import io.warren.examples.Input;
import io.warren.examples.Journal;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.Instant;

/** Answers as soon as the record is on disk, however far behind the analyser is. */
@RequestScoped
@Path("gateway")
@Produces(Examples.TEXT)
public class Gateway {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Inject Journal journal;

  @POST
  public String serve(String body) {
    var seen = new RequestRecord(Input.line(body, "GET /checkout"), Instant.now());
    warren.sender().send("requests", AmqpMessage.ofJson(seen));
    return "served " + seen.request() + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("gateway");
  }
}
