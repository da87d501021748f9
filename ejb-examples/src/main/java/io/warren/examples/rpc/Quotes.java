package io.warren.examples.rpc;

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
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Asks for a price and waits for it. */
@RequestScoped
@Path("rpc")
@Produces(Examples.TEXT)
public class Quotes {
  private static final Pattern ENQUIRY = Pattern.compile("(\\d{1,9})\\s+(.+)");

  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Inject Journal journal;

  @POST
  public String ask(String body) {
    Matcher words = ENQUIRY.matcher(Input.line(body, "3 carrots"));
    if (!words.matches()) {
      throw Input.refusal("Expected a quantity and a product, such as: 3 carrots");
    }
    var enquiry = new Enquiry(Integer.parseInt(words.group(1)), words.group(2));

    AmqpMessage reply =
        warren.sender().request("pricing", AmqpMessage.ofJson(enquiry), Duration.ofSeconds(30));

    String answer = "quote for " + words.group() + ": " + reply.body(Quote.class).total();
    journal.add("rpc", answer);
    return answer + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("rpc");
  }
}
