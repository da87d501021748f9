package io.warren.broker.engine.routing;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.message.Arguments;
import io.warren.broker.message.FieldTable;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.session.ExchangeDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An exchange with its outgoing bindings. */
public final class Exchange extends Destination {
  public static final String DELAYED = "x-delayed-message";
  public static final String ALTERNATE = "alternate-exchange";

  /** The arguments that a redeclaration has to repeat. */
  public static final List<String> COMPARED_ARGUMENTS = List.of(ALTERNATE, "x-delayed-type");

  private final ExchangeDefinition definition;
  private final Router router;

  /** Each binding under itself: routers are handed the instance that they were given first. */
  private final Map<Binding, Binding> bindings = new LinkedHashMap<>();

  private final @Nullable String declaredAlternate;
  private @Nullable String alternate;

  /** Refuses a definition with an unknown type or a bad argument. */
  public Exchange(ExchangeDefinition definition, String description) {
    Arguments arguments = new Arguments(definition.arguments(), description);
    String type = definition.type();
    if (type.equals(DELAYED)) {
      type = arguments.text("x-delayed-type");
      if (type == null) {
        throw arguments.invalid("x-delayed-type", "it must name the type that routes the messages");
      }
    }
    this.definition = definition;
    this.router = routerFor(type, arguments);
    this.declaredAlternate = arguments.text(ALTERNATE);
    this.alternate = declaredAlternate;
  }

  private static Router routerFor(String type, Arguments arguments) {
    return switch (type) {
      case "direct" -> new DirectRouter();
      case "fanout" -> new FanoutRouter();
      case "topic" -> new TopicRouter();
      case "headers" -> new HeadersRouter();
      case "x-consistent-hash" -> new ConsistentHashRouter(arguments);
      default -> throw PRECONDITION_FAILED.because("unknown exchange type '" + type + "'");
    };
  }

  public ExchangeDefinition definition() {
    return definition;
  }

  @Override
  public String name() {
    return definition.name();
  }

  @Override
  public boolean durable() {
    return definition.durable();
  }

  public boolean delays() {
    return definition.type().equals(DELAYED);
  }

  public @Nullable String alternate() {
    return alternate;
  }

  /** What was declared wins over a policy. */
  public void applyPolicy(FieldTable policy) {
    alternate =
        declaredAlternate != null
            ? declaredAlternate
            : new Arguments(policy, "a policy").text(ALTERNATE);
  }

  /** The bindings that start here. */
  public List<Binding> bindings() {
    return List.copyOf(bindings.keySet());
  }

  public boolean hasBindings() {
    return !bindings.isEmpty();
  }

  public boolean has(Binding binding) {
    return bindings.containsKey(binding);
  }

  /** Says whether the binding is new. */
  public boolean bind(Binding binding) {
    if (has(binding)) {
      return false;
    }
    router.add(binding);
    bindings.put(binding, binding);
    binding.destination().inbound.add(binding);
    return true;
  }

  /** Says whether the binding was there. */
  public boolean unbind(Binding binding) {
    Binding known = bindings.remove(binding);
    if (known != null) {
      router.remove(known);
      known.destination().inbound.remove(known);
    }
    return known != null;
  }

  /** Adds the destinations of the bindings that match, possibly more than once. */
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    router.match(key, properties, matches);
  }
}
