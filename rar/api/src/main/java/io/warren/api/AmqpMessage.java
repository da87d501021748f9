package io.warren.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.Type;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable message: a body, headers and AMQP's standard properties. One that was received also
 * tells how it came. Messages are persistent unless their builder is told otherwise.
 */
public final class AmqpMessage {
  private static final String JSON = "application/json";

  // A private copy of the builder, which is never changed again.
  private final Builder parts;
  private final Map<String, @Nullable Object> headers;

  private AmqpMessage(Builder builder) {
    parts = new Builder(builder, Map.of());
    parts.deliveredAs(builder.exchange, builder.routingKey, builder.count, builder.redelivered);
    headers = Fields.copyOf(builder.headers);
  }

  /** A message whose body is a copy of these bytes. */
  public static AmqpMessage ofBytes(byte[] body) {
    return builder().bytes(body).build();
  }

  /** A {@code text/plain} message in UTF-8. */
  public static AmqpMessage ofText(String body) {
    return builder().text(body).build();
  }

  /** An {@code application/json} message, written by JSON-B. */
  public static AmqpMessage ofJson(Object body) {
    return builder().json(body).build();
  }

  /** Starts a persistent message with an empty body. */
  public static Builder builder() {
    return new Builder();
  }

  /** Starts a message with this one's body, headers and properties. */
  public Builder toBuilder() {
    return new Builder(parts, headers);
  }

  /** A copy of the body. */
  public byte[] bytes() {
    return parts.body.clone();
  }

  /** The length of the body in bytes. */
  public int size() {
    return parts.body.length;
  }

  /**
   * The body as text, in the charset that the content type names or else UTF-8.
   *
   * @throws BodyConversionException if it is not such text
   */
  public String text() {
    try {
      return Bodies.text(parts.body, parts.contentType);
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new BodyConversionException(this, "text", e);
    }
  }

  /**
   * The body read by JSON-B, whatever its content type. {@code byte[]} gives {@link #bytes}, and
   * {@code String} gives {@link #text} unless the message is a JSON string.
   *
   * @throws BodyConversionException if it is not JSON of that shape
   */
  public <T> T body(Class<T> type) {
    return body((Type) type);
  }

  /** Like {@link #body(Class)}, for a generic type such as {@code List<Order>}. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // As in Jsonb.fromJson.
  public <T> T body(Type type) {
    if (type.equals(byte[].class)) {
      return (T) bytes();
    }
    String text = text();
    if (type.equals(String.class) && !(JSON.equals(parts.contentType) && text.startsWith("\""))) {
      return (T) text;
    }
    var jsonb = Bodies.jsonb();
    try {
      return requireNonNull(jsonb.fromJson(text, type), "the body is JSON's null");
    } catch (RuntimeException | StackOverflowError e) {
      throw new BodyConversionException(this, type.getTypeName(), e);
    }
  }

  /** All the headers, in order and unmodifiable. */
  public Map<String, @Nullable Object> headers() {
    return headers;
  }

  /** A header's value, if it has one. */
  public Optional<Object> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** A header's value as text, whatever type its sender gave it. */
  public Optional<String> textHeader(String name) {
    return header(name)
        .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString());
  }

  /** The media type of the body. */
  public Optional<String> contentType() {
    return Optional.ofNullable(parts.contentType);
  }

  /** How the body is encoded, such as {@code gzip}. Warren does not decode it. */
  public Optional<String> contentEncoding() {
    return Optional.ofNullable(parts.contentEncoding);
  }

  /** The id that the sender gave it. */
  public Optional<String> messageId() {
    return Optional.ofNullable(parts.messageId);
  }

  /** What ties a reply to its request. */
  public Optional<String> correlationId() {
    return Optional.ofNullable(parts.correlationId);
  }

  /** The queue that a reply should go to. */
  public Optional<String> replyTo() {
    return Optional.ofNullable(parts.replyTo);
  }

  /** The application's name for this kind of message. */
  public Optional<String> type() {
    return Optional.ofNullable(parts.type);
  }

  /** The sending application. */
  public Optional<String> appId() {
    return Optional.ofNullable(parts.appId);
  }

  /** The sending user, which the broker has checked. */
  public Optional<String> userId() {
    return Optional.ofNullable(parts.userId);
  }

  /** The time that the sender gave it. Only whole seconds travel. */
  public Optional<Instant> timestamp() {
    return Optional.ofNullable(parts.timestamp);
  }

  /** How long it may wait in a queue. */
  public Optional<Duration> timeToLive() {
    return Optional.ofNullable(parts.timeToLive);
  }

  /** From 0, the default and lowest, to 255. */
  public int priority() {
    return parts.priority;
  }

  /** Whether it outlives a restart in a durable queue. */
  public boolean persistent() {
    return parts.persistent;
  }

  /**
   * The exchange it was published to. Empty for the default exchange, or if it was not received.
   */
  public String exchange() {
    return parts.exchange;
  }

  /** The routing key it was published with. Empty if it was not received. */
  public String routingKey() {
    return parts.routingKey;
  }

  /** Which attempt this is: 1 for the first, and 0 if it was not received. */
  public int deliveryCount() {
    return parts.count;
  }

  /** Whether it may have been seen before, as is true of all that waited during a crash. */
  public boolean redelivered() {
    return parts.redelivered;
  }

  /** Describes the message without its body or headers, which may be confidential. */
  @Override
  public String toString() {
    return "AmqpMessage[%s%d bytes of %s]"
        .formatted(
            messageId().map(id -> "id " + id + ", ").orElse(""),
            size(),
            contentType().orElse("unknown type"));
  }

  /** Builds messages, on one thread. Null removes a property. */
  public static final class Builder {
    private final Map<String, @Nullable Object> headers = new LinkedHashMap<>();
    private byte[] body = {};
    private @Nullable String contentType;
    private @Nullable String contentEncoding;
    private @Nullable String messageId;
    private @Nullable String correlationId;
    private @Nullable String replyTo;
    private @Nullable String type;
    private @Nullable String appId;
    private @Nullable String userId;
    private @Nullable Instant timestamp;
    private @Nullable Duration timeToLive;
    private int priority;
    private boolean persistent = true;
    private String exchange = "";
    private String routingKey = "";
    private int count;
    private boolean redelivered;

    private Builder() {}

    private Builder(Builder other, Map<String, @Nullable Object> headers) {
      this.headers.putAll(headers);
      body = other.body;
      contentType = other.contentType;
      contentEncoding = other.contentEncoding;
      messageId = other.messageId;
      correlationId = other.correlationId;
      replyTo = other.replyTo;
      type = other.type;
      appId = other.appId;
      userId = other.userId;
      timestamp = other.timestamp;
      timeToLive = other.timeToLive;
      priority = other.priority;
      persistent = other.persistent;
    }

    /** Sets the body to a copy of these bytes. */
    public Builder bytes(byte[] body) {
      this.body = body.clone();
      return this;
    }

    /** Sets the body to text in UTF-8, and the content type to {@code text/plain}. */
    public Builder text(String body) {
      this.body = body.getBytes(UTF_8);
      return contentType("text/plain");
    }

    /** Sets the body to an object written by JSON-B, and the content type to JSON's. */
    public Builder json(Object body) {
      return text(Bodies.jsonb().toJson(body)).contentType(JSON);
    }

    /**
     * Sets a header to a string, boolean, number, byte array, {@link Instant}, or a list or map of
     * those. Enums and UUIDs become strings.
     */
    public Builder header(String name, @Nullable Object value) {
      headers.put(requireNonNull(name, "a header needs a name"), value);
      return this;
    }

    /** Sets several {@linkplain #header headers}. */
    public Builder headers(Map<String, ? extends @Nullable Object> added) {
      added.forEach(this::header);
      return this;
    }

    /** Removes a header. */
    public Builder withoutHeader(String name) {
      headers.remove(name);
      return this;
    }

    /** How long an exchange {@linkplain AmqpExchange#withDelays with delays} holds it back. */
    public Builder delay(Duration delay) {
      return header("x-delay", notNegative("delay", delay).toMillis());
    }

    /** Sets {@link AmqpMessage#contentType}. Call it after setting the body. */
    public Builder contentType(@Nullable String contentType) {
      this.contentType = contentType;
      return this;
    }

    /** Sets {@link AmqpMessage#contentEncoding}. */
    public Builder contentEncoding(@Nullable String contentEncoding) {
      this.contentEncoding = contentEncoding;
      return this;
    }

    /** Sets {@link AmqpMessage#messageId}. */
    public Builder messageId(@Nullable String messageId) {
      this.messageId = messageId;
      return this;
    }

    /** Sets {@link AmqpMessage#correlationId}. */
    public Builder correlationId(@Nullable String correlationId) {
      this.correlationId = correlationId;
      return this;
    }

    /** Sets {@link AmqpMessage#replyTo}. */
    public Builder replyTo(@Nullable String queue) {
      this.replyTo = queue;
      return this;
    }

    /** Sets {@link AmqpMessage#type}. */
    public Builder type(@Nullable String type) {
      this.type = type;
      return this;
    }

    /** Sets {@link AmqpMessage#appId}. */
    public Builder appId(@Nullable String appId) {
      this.appId = appId;
      return this;
    }

    /** Sets {@link AmqpMessage#userId}. */
    public Builder userId(@Nullable String userId) {
      this.userId = userId;
      return this;
    }

    /** Sets {@link AmqpMessage#timestamp}. */
    public Builder timestamp(@Nullable Instant timestamp) {
      this.timestamp = timestamp;
      return this;
    }

    /** Sets {@link AmqpMessage#timeToLive}. */
    public Builder timeToLive(@Nullable Duration timeToLive) {
      this.timeToLive = timeToLive == null ? null : notNegative("time to live", timeToLive);
      return this;
    }

    /** Sets {@link AmqpMessage#priority}. */
    public Builder priority(int priority) {
      if (priority < 0 || priority > 255) {
        throw new IllegalArgumentException("A priority is from 0 to 255, not " + priority);
      }
      this.priority = priority;
      return this;
    }

    /** Sets {@link AmqpMessage#persistent}. */
    public Builder persistent(boolean persistent) {
      this.persistent = persistent;
      return this;
    }

    /** Makes it a received message, as a test of a listener needs. Sending ignores this. */
    public Builder deliveredAs(
        String exchange, String routingKey, int deliveryCount, boolean redelivered) {
      this.exchange = exchange;
      this.routingKey = routingKey;
      this.count = deliveryCount;
      this.redelivered = redelivered;
      return this;
    }

    /** The message. The builder may be changed and used again. */
    public AmqpMessage build() {
      return new AmqpMessage(this);
    }

    private static Duration notNegative(String name, Duration value) {
      if (value.isNegative()) {
        throw new IllegalArgumentException("A " + name + " cannot be negative: " + value);
      }
      return value;
    }
  }
}
