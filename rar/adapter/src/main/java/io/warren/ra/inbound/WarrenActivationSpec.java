package io.warren.ra.inbound;

import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bean's activation properties. They are all text, so that Warren and not the container reads
 * them and words the complaints.
 */
public final class WarrenActivationSpec implements ActivationSpec {
  /** Properties that are addressed to Payara or WildFly. */
  private static final List<String> CONTAINERS_OWN =
      List.of(
          "resourceAdapter",
          "singletonBeanPool",
          "maxPoolSize",
          "steadyPoolSize",
          "poolResizeQuantity",
          "poolIdleTimeoutInSeconds",
          "maxWaitTimeInMillis",
          "transactionTimeout",
          "deliveryActive");

  private final Map<String, String> given = new HashMap<>();
  private @Nullable ResourceAdapter adapter;

  /** The check waits for activation, when the bean's class is known and can be named. */
  @Override
  public void validate() {}

  Plan plan(Class<?> bean, boolean batches) throws InvalidPropertyException {
    try {
      Beans.propertyNames(bean).forEach(WarrenActivationSpec::checkName);
      given.values().removeIf(value -> value == null);
      return Plan.of(given, batches);
    } catch (IllegalArgumentException e) {
      throw new InvalidPropertyException(bean.getName() + ": " + e.getMessage());
    }
  }

  private static void checkName(String name) {
    List<String> known =
        Arrays.stream(WarrenActivationSpec.class.getMethods())
            .map(method -> method.getName())
            .filter(method -> method.startsWith("set"))
            .map(setter -> uncapitalized(setter.substring(3)))
            .sorted()
            .toList();
    if (!known.contains(uncapitalized(name))
        && CONTAINERS_OWN.stream().noneMatch(name::equalsIgnoreCase)) {
      throw new IllegalArgumentException(
          "Unknown activation property " + name + ". Known: " + String.join(", ", known));
    }
  }

  private static String uncapitalized(String name) {
    return name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  @Override
  public @Nullable ResourceAdapter getResourceAdapter() {
    return adapter;
  }

  @Override
  public void setResourceAdapter(ResourceAdapter adapter) {
    this.adapter = adapter;
  }

  public @Nullable String getQueue() {
    return given.get("queue");
  }

  public void setQueue(String value) {
    given.put("queue", value);
  }

  public @Nullable String getDeclare() {
    return given.get("declare");
  }

  public void setDeclare(String value) {
    given.put("declare", value);
  }

  public @Nullable String getQueueArguments() {
    return given.get("queueArguments");
  }

  public void setQueueArguments(String value) {
    given.put("queueArguments", value);
  }

  public @Nullable String getExchange() {
    return given.get("exchange");
  }

  public void setExchange(String value) {
    given.put("exchange", value);
  }

  public @Nullable String getExchangeType() {
    return given.get("exchangeType");
  }

  public void setExchangeType(String value) {
    given.put("exchangeType", value);
  }

  public @Nullable String getExchangeArguments() {
    return given.get("exchangeArguments");
  }

  public void setExchangeArguments(String value) {
    given.put("exchangeArguments", value);
  }

  public @Nullable String getBindingKeys() {
    return given.get("bindingKeys");
  }

  public void setBindingKeys(String value) {
    given.put("bindingKeys", value);
  }

  public @Nullable String getBindingArguments() {
    return given.get("bindingArguments");
  }

  public void setBindingArguments(String value) {
    given.put("bindingArguments", value);
  }

  public @Nullable String getConcurrency() {
    return given.get("concurrency");
  }

  public void setConcurrency(String value) {
    given.put("concurrency", value);
  }

  public @Nullable String getPrefetch() {
    return given.get("prefetch");
  }

  public void setPrefetch(String value) {
    given.put("prefetch", value);
  }

  public @Nullable String getPrefetchBytes() {
    return given.get("prefetchBytes");
  }

  public void setPrefetchBytes(String value) {
    given.put("prefetchBytes", value);
  }

  public @Nullable String getMaxAttempts() {
    return given.get("maxAttempts");
  }

  public void setMaxAttempts(String value) {
    given.put("maxAttempts", value);
  }

  public @Nullable String getRetryDelay() {
    return given.get("retryDelay");
  }

  public void setRetryDelay(String value) {
    given.put("retryDelay", value);
  }

  public @Nullable String getRetryMultiplier() {
    return given.get("retryMultiplier");
  }

  public void setRetryMultiplier(String value) {
    given.put("retryMultiplier", value);
  }

  public @Nullable String getMaxRetryDelay() {
    return given.get("maxRetryDelay");
  }

  public void setMaxRetryDelay(String value) {
    given.put("maxRetryDelay", value);
  }

  public @Nullable String getRetryJitter() {
    return given.get("retryJitter");
  }

  public void setRetryJitter(String value) {
    given.put("retryJitter", value);
  }

  public @Nullable String getOrder() {
    return given.get("order");
  }

  public void setOrder(String value) {
    given.put("order", value);
  }

  public @Nullable String getBatchSize() {
    return given.get("batchSize");
  }

  public void setBatchSize(String value) {
    given.put("batchSize", value);
  }

  public @Nullable String getBatchWait() {
    return given.get("batchWait");
  }

  public void setBatchWait(String value) {
    given.put("batchWait", value);
  }

  public @Nullable String getVirtualHost() {
    return given.get("virtualHost");
  }

  public void setVirtualHost(String value) {
    given.put("virtualHost", value);
  }

  public @Nullable String getUser() {
    return given.get("user");
  }

  public void setUser(String value) {
    given.put("user", value);
  }

  public @Nullable String getPassword() {
    return given.get("password");
  }

  public void setPassword(String value) {
    given.put("password", value);
  }
}
