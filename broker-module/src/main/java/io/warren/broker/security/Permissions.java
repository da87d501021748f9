package io.warren.broker.security;

import io.warren.broker.session.Access.Permission;

/** The names that a user may configure, write and read in one virtual host. */
public record Permissions(NamePattern configure, NamePattern write, NamePattern read) {
  public static final Permissions ALL = of(".*", ".*", ".*");

  public static Permissions of(String configure, String write, String read) {
    return new Permissions(
        new NamePattern(configure), new NamePattern(write), new NamePattern(read));
  }

  boolean allow(Permission permission, String resource) {
    NamePattern pattern =
        switch (permission) {
          case CONFIGURE -> configure;
          case WRITE -> write;
          case READ -> read;
        };
    // An empty expression would match every name; to RabbitMQ it means none.
    return !pattern.toString().isEmpty() && pattern.matches(resource);
  }
}
