package io.warren.broker.engine.routing;

import io.warren.broker.message.MessageProperties;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches dotted patterns with a trie of words. It follows all paths at once and enters a node at
 * most once for each word, so no number of {@code #} makes it backtrack.
 */
final class TopicRouter implements Router {
  private static final String ONE_WORD = "*";
  private static final String ANY_WORDS = "#";

  private static final class Node {
    final @Nullable Node parent;
    final String word;
    final Map<String, Node> children = new HashMap<>(2);
    final Set<Binding> bindings = new LinkedHashSet<>(2);
    long lastStep;

    Node(@Nullable Node parent, String word) {
      this.parent = parent;
      this.word = word;
    }
  }

  private final Node root = new Node(null, "");
  private List<Node> reached = new ArrayList<>();
  private List<Node> previous = new ArrayList<>();
  private long step;

  @Override
  public void add(Binding binding) {
    nodeFor(binding.key()).bindings.add(binding);
  }

  @Override
  public void remove(Binding binding) {
    Node node = nodeFor(binding.key());
    node.bindings.remove(binding);
    while (node.parent != null && node.bindings.isEmpty() && node.children.isEmpty()) {
      node.parent.children.remove(node.word);
      node = node.parent;
    }
  }

  @Override
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    nextStep();
    enter(root);
    for (String word : words(key)) {
      nextStep();
      for (Node node : previous) {
        if (node.word.equals(ANY_WORDS)) {
          enter(node);
        }
        enter(node.children.get(word));
        enter(node.children.get(ONE_WORD));
      }
    }
    for (Node node : reached) {
      Router.addAll(node.bindings, matches);
    }
  }

  private void nextStep() {
    List<Node> recycled = previous;
    previous = reached;
    reached = recycled;
    reached.clear();
    step++;
  }

  /** Enters a node, and every run of {@code #} below it, since those match no words too. */
  private void enter(@Nullable Node first) {
    for (Node node = first; node != null && node.lastStep != step; ) {
      node.lastStep = step;
      reached.add(node);
      node = node.children.get(ANY_WORDS);
    }
  }

  private Node nodeFor(String pattern) {
    Node node = root;
    for (String word : words(pattern)) {
      Node parent = node;
      node = parent.children.computeIfAbsent(word, unused -> new Node(parent, word));
    }
    return node;
  }

  private static String[] words(String key) {
    return key.isEmpty() ? new String[0] : key.split("\\.", -1);
  }
}
