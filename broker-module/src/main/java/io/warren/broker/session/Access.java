package io.warren.broker.session;

/** What a logged-in user may do. It is asked on the engine thread, for every publish. */
public interface Access {
  /** RabbitMQ's three permissions. */
  enum Permission {
    CONFIGURE,
    WRITE,
    READ
  }

  String user();

  /** Whether the user may publish with somebody else's {@code user-id}. */
  boolean mayImpersonate();

  boolean mayEnter(String virtualHost);

  /** Whether the user has the permission on a queue or exchange ({@code amq.default} for ""). */
  boolean allows(Permission permission, String virtualHost, String resource);

  /** For code in the broker's own process, which could reach its files anyway. */
  static Access unrestricted(String user) {
    return new Access() {
      @Override
      public String user() {
        return user;
      }

      @Override
      public boolean mayImpersonate() {
        return true;
      }

      @Override
      public boolean mayEnter(String virtualHost) {
        return true;
      }

      @Override
      public boolean allows(Permission permission, String virtualHost, String resource) {
        return true;
      }
    };
  }
}
