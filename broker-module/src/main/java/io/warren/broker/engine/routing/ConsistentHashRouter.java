package io.warren.broker.engine.routing;

import static io.warren.broker.error.ReplyCode.PRECONDITION_FAILED;

import io.warren.broker.message.Arguments;
import io.warren.broker.message.MessageProperties;
import io.warren.broker.message.Property;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks one binding by weighted rendezvous hashing: the binding key is the weight. The choice
 * depends only on names and weights, so it outlives a restart, and a change of bindings moves only
 * the keys that have to move.
 */
final class ConsistentHashRouter implements Router {
  private static final Map<String, Property<?>> PROPERTIES =
      Map.of(
          "message_id", Property.MESSAGE_ID,
          "correlation_id", Property.CORRELATION_ID,
          "timestamp", Property.TIMESTAMP);

  private record Share(Destination destination, long seed, int weight) {}

  private final Map<Binding, Share> shares = new LinkedHashMap<>();
  private final @Nullable String header;
  private final @Nullable Property<?> property;

  ConsistentHashRouter(Arguments arguments) {
    header = arguments.text("hash-header");
    String name = arguments.choice("hash-property", PROPERTIES.keySet());
    property = name == null ? null : PROPERTIES.get(name);
    if (header != null && property != null) {
      throw arguments.invalid("hash-property", "it cannot be combined with hash-header");
    }
  }

  @Override
  public void add(Binding binding) {
    if (!binding.key().matches("0*[1-9][0-9]{0,8}")) {
      throw PRECONDITION_FAILED.because(
          "the binding key of a consistent hash exchange is a weight above 0, not '%s'"
              .formatted(binding.key()));
    }
    Destination destination = binding.destination();
    shares.put(
        binding, new Share(destination, hash(destination.name()), Integer.parseInt(binding.key())));
  }

  @Override
  public void remove(Binding binding) {
    shares.remove(binding);
  }

  @Override
  public void match(String key, MessageProperties properties, List<Destination> matches) {
    Object hashed =
        header != null
            ? properties.header(header)
            : property != null ? properties.get(property) : key;
    long hash = hash(String.valueOf(hashed));
    Destination winner = null;
    double best = 0;
    for (Share share : shares.values()) {
      double uniform = ((mix(hash + mix(share.seed)) >>> 12) + 0.5) / (1L << 52);
      double score = -share.weight / StrictMath.log(uniform);
      if (score > best) {
        best = score;
        winner = share.destination;
      }
    }
    if (winner != null) {
      matches.add(winner);
    }
  }

  private static long hash(String text) {
    long hash = 1;
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash + text.charAt(i));
    }
    return hash;
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }
}
