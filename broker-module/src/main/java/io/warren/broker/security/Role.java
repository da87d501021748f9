package io.warren.broker.security;

import java.util.List;

/** What a user's tags let them do through the management API. */
public enum Role {
  MANAGEMENT("management", "policymaker", "monitoring", "administrator"),
  POLICYMAKER("policymaker", "administrator"),
  MONITORING("monitoring", "administrator"),
  ADMINISTRATOR("administrator");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> tags;

  Role(String... tags) {
    this.tags = List.of(tags);
  }

  /** The least tag that gives the role. */
  public String tag() {
    return tags.get(0);
  }

  boolean isGivenBy(List<String> userTags) {
    return userTags.stream().anyMatch(tags::contains);
  }
}
