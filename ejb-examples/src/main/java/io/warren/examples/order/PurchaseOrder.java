package io.warren.examples.order;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.util.Locale;
import java.util.UUID;

/** An order's row. */
@Entity
public class PurchaseOrder {
  /** An order leaves {@code PLACED} once. */
  public enum Status {
    PLACED,
    PAID,
    CANCELLED,
    SHIPPED
  }

  @Id private String id = UUID.randomUUID().toString();
  @Version long version;
  private String item = "";

  @Enumerated(EnumType.STRING)
  private Status status = Status.PLACED;

  protected PurchaseOrder() {}

  public PurchaseOrder(String item) {
    this.item = item;
  }

  public String id() {
    return id;
  }

  /** Gives the order its outcome, unless it has one. */
  public void conclude(Status outcome) {
    if (status == Status.PLACED) {
      status = outcome;
    }
  }

  @Override
  public String toString() {
    return status.name().toLowerCase(Locale.ROOT) + " order " + id + " for " + item;
  }
}
