package io.warren.examples.workqueue;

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

/** Queues a job for each photo. The transaction makes it all of them or none. */
@RequestScoped
@Path("work-queue")
@Produces(Examples.TEXT)
public class Uploads {
  @Resource(lookup = AmqpConnectionFactory.DEFAULT)
  AmqpConnectionFactory warren;

  @Inject Journal journal;

  @POST
  @Transactional
  public String upload(String body) {
    List<String> photos =
        Input.lines(
            body, "photo-1.jpg", "photo-2.jpg", "photo-3.jpg", "photo-4.jpg", "photo-5.jpg");
    for (String photo : photos) {
      warren.sender().send("photos", AmqpMessage.ofText(photo));
    }
    return "queued " + String.join(", ", photos) + "\n";
  }

  @GET
  public String outcome() {
    return journal.read("work-queue");
  }
}
