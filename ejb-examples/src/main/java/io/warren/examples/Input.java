package io.warren.examples;

import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** Reads the optional body of a request. */
public final class Input {
  private static final int MAX_LINE_LENGTH = 200;

  private Input() {}

  /** The lines that are not blank, or the sample if there is none. */
  public static List<String> lines(String body, String... sample) {
    List<String> lines =
        body.replace("\uFEFF", "").lines().map(String::strip).filter(l -> !l.isEmpty()).toList();
    if (lines.stream().anyMatch(line -> line.length() > MAX_LINE_LENGTH)) {
      throw refusal("A line may have at most " + MAX_LINE_LENGTH + " characters");
    }
    return lines.isEmpty() ? List.of(sample) : lines;
  }

  /** The only line, or the sample if there is none. */
  public static String line(String body, String sample) {
    List<String> lines = lines(body, sample);
    if (lines.size() > 1) {
      throw refusal("Expected one line, such as: " + sample);
    }
    return lines.get(0);
  }

  public static BadRequestException refusal(String reason) {
    return new BadRequestException(
        Response.status(Response.Status.BAD_REQUEST)
            .type(Examples.TEXT)
            .entity(reason + "\n")
            .build());
  }
}
