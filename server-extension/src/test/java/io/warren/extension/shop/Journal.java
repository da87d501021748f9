package io.warren.extension.shop;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What the message-driven beans have received, a line each. */
@ApplicationScoped
@Path("journal")
public class Journal {
  private final List<String> lines = new CopyOnWriteArrayList<>();

  public void add(String line) {
    lines.add(line);
  }

  @GET
  public String read() {
    return String.join("\n", lines);
  }
}
