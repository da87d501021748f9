package io.warren.examples;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** The latest things that each example did, for showing. A real application has no need of it. */
@ApplicationScoped
public class Journal {
  private static final int LINES_KEPT = 100;

  private final Map<String, Deque<String>> examples = new HashMap<>();

  public synchronized void add(String example, String line) {
    Deque<String> lines = linesOf(example);
    lines.addLast(line + "\n");
    if (lines.size() > LINES_KEPT) {
      lines.removeFirst();
    }
  }

  public synchronized String read(String example) {
    return String.join("", linesOf(example));
  }

  private Deque<String> linesOf(String example) {
    return examples.computeIfAbsent(example, name -> new ArrayDeque<>());
  }
}
