package io.warren.examples.logrouting;

import io.warren.api.AmqpConnectionFactory;
import io.warren.api.AmqpMessage;
import io.warren.examples.Examples;
import io.warren.examples.Input;
import io.warren.examples.Journal;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;

/** Publishes log events under keys of the form {@code source.level}, not knowing who listens. */
@RequestScoped
@Path("log-routing")
@Produces(Examples.TEXT)
public class Logs {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Inject Journal journal;

  @POST
  @Transactional
  public String log(String body) {
    List<String> events = Input.lines(body, "web.info Page served", "billing.error Card declined");
    for (String event : events) {
      String[] keyAndText = event.split("\\s+", 2);
      if (keyAndText.length < 2) {
        throw Input.refusal("Expected a key and a text, such as: billing.error Card declined");
      }
      warren.sender().publish("logs", keyAndText[0], AmqpMessage.ofText(keyAndText[1]));
    }
    return "published " + String.join(", ", events) + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("log-routing");
  }
}
