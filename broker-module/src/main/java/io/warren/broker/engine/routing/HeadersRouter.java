package io.warren.broker.engine.routing;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.message.FieldValue;
import io.warren.broker.message.MessageProperties;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Matches binding arguments against headers. A binding that needs any of its conditions is indexed
 * under each; one that needs all, under the rarest.
 */
final class HeadersRouter implements Router {
  private static final Set<String> MODES = Set.of("all", "any", "all-with-x", "any-with-x");

  /** A void value asks only that the header be present. */
  private record Condition(String name, FieldValue value) {
    boolean holdsFor(Map<String, FieldValue> headers) {
      FieldValue actual = headers.get(name);
      return actual != null && (value.equals(FieldValue.VOID) || value.equals(actual));
    }
  }

  private record Rule(boolean needsAll, List<Condition> conditions) {}

  /** By identity, because hashing a binding decodes its arguments. */
  private final IdentityHashMap<Binding, Rule> rules = new IdentityHashMap<>();

  private final BindingIndex<Condition> candidates = new BindingIndex<>();
  private final Set<Binding> unconditional = new LinkedHashSet<>();

  @Override
  public void add(Binding binding) {
    Rule rule = ruleOf(binding);
    rules.put(binding, rule);
    if (!rule.needsAll) {
      rule.conditions.forEach(condition -> candidates.add(condition, binding));
    } else if (rule.conditions.isEmpty()) {
      unconditional.add(binding);
    } else {
      Comparator<Condition> byUse = Comparator.comparingInt(each -> candidates.get(each).size());
      candidates.add(Collections.min(rule.conditions, byUse), binding);
    }
  }

  @Override
  public void remove(Binding binding) {
    ruleOf(binding).conditions.forEach(condition -> candidates.remove(condition, binding));
    unconditional.remove(binding);
    rules.remove(binding);
  }

  @Override
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    Router.addAll(unconditional, matches);
    Map<String, FieldValue> headers = properties.headers().entries();
    headers.forEach(
        (name, value) -> {
          check(new Condition(name, value), headers, matches);
          check(new Condition(name, FieldValue.VOID), headers, matches);
        });
  }

  private void check(Condition met, Map<String, FieldValue> headers, List<Destination> matches) {
    for (Binding binding : candidates.get(met)) {
      Rule rule = Objects.requireNonNull(rules.get(binding));
      if (!rule.needsAll || rule.conditions.stream().allMatch(each -> each.holdsFor(headers))) {
        matches.add(binding.destination());
      }
    }
  }

  private static Rule ruleOf(Binding binding) {
    Map<String, FieldValue> arguments = binding.arguments().entries();
    FieldValue given = arguments.remove("x-match");
    String mode = given == null ? "all" : given.asString();
    if (mode == null || !MODES.contains(mode)) {
      throw PRECONDITION_FAILED.because(
          "Invalid x-match field value '%s'; expected all, any, all-with-x, or any-with-x"
              .formatted(given));
    }
    return new Rule(
        mode.startsWith("all"),
        arguments.entrySet().stream()
            .filter(each -> mode.endsWith("-with-x") || !each.getKey().startsWith("x-"))
            .map(each -> new Condition(each.getKey(), each.getValue()))
            .toList());
  }
}
