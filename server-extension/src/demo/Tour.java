import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The parts of {@code ./demo} that need a socket, so that it needs no tool beyond a JDK. */
public final class Tour {
  private record Example(String name, String title, String... outcomes) {}

  private static final List<Example> EXAMPLES =
      List.of(
          new Example("work-queue", "A work queue", "resized photo-1.jpg", "resized photo-5.jpg"),
          new Example(
              "log-routing", "Logs routed by topic", "paged: billing.error", "archived: web.info"),
          new Example("gateway", "A gateway with a slow analyser", "analysed GET /checkout"),
          new Example("rpc", "Request and reply", "quote for 3 carrots: 1.50"),
          new Example("unpaid-order", "An unpaid order, cancelled later", "cancelled order"),
          new Example("order", "A row and a message in one transaction", "shipped order"));

  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public static void main(String[] arguments) throws InterruptedException {
    try {
      if (arguments[0].equals("ports")) {
        printPorts(List.of(arguments).subList(1, arguments.length));
      } else {
        for (Example example : EXAMPLES) {
          run(example, URI.create(arguments[1] + "/" + example.name()));
        }
        System.out.println("\nAll " + EXAMPLES.size() + " examples worked.");
      }
    } catch (IOException e) {
      System.err.println(e);
      System.exit(1);
    }
  }

  /** Each of these ports, or a free one where it is taken. */
  private static void printPorts(List<String> wanted) throws IOException {
    InetAddress loopback = InetAddress.getByName("127.0.0.1");
    List<ServerSocket> held = new ArrayList<>();
    for (String port : wanted) {
      try {
        held.add(new ServerSocket(Integer.parseInt(port), 1, loopback));
      } catch (BindException e) {
        System.err.println("Port " + port + " is taken, so the demo uses another.");
        held.add(new ServerSocket(0, 1, loopback));
      }
    }
    held.forEach(socket -> System.out.print(socket.getLocalPort() + " "));
  }

  private static void run(Example example, URI uri) throws IOException, InterruptedException {
    System.out.println("\n== " + example.title() + ": POST " + uri);
    System.out.print(
        send(HttpRequest.newBuilder(uri).POST(HttpRequest.BodyPublishers.noBody())).indent(2));
    Instant deadline = Instant.now().plus(PATIENCE);
    String happened = "";
    for (String outcome : example.outcomes()) {
      while (!(happened = send(HttpRequest.newBuilder(uri))).contains(outcome)) {
        if (Instant.now().isAfter(deadline)) {
          throw new IOException("Expected '" + outcome + "', but saw only:\n" + happened);
        }
        Thread.sleep(100);
      }
    }
    happened.lines().forEach(line -> System.out.println("  -> " + line));
  }

  private static String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    request.timeout(PATIENCE).header("Content-Type", "text/plain");
    HttpResponse<String> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() != 200) {
      throw new IOException(response + "\n" + response.body());
    }
    return response.body();
  }
}
