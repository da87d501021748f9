package io.warren.examples;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Serves the examples at the root of the archive. */
@ApplicationPath("/")
public class Examples extends Application {
  public static final String TEXT = "text/plain;charset=UTF-8";
}
