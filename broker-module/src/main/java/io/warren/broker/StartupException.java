package io.warren.broker;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.FileSystemException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The broker could not start, and has left nothing running. The message names the cause. */
public final class StartupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StartupException(String message, Throwable cause) {
    super(message, cause);
  }

  static <T> T await(CompletableFuture<T> step, String failure) {
    try {
      return step.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new StartupException(failure + ": " + describe(cause), cause);
    }
  }

  /** The message of a file system's exception may be a bare path; its class says what is wrong. */
  static String describe(Throwable cause) {
    return cause instanceof FileSystemException || cause.getMessage() == null
        ? cause.toString()
        : cause.getMessage();
  }

  /** Runs a step whose refusal is the fault of the settings or of the files that they name. */
  static <T extends @Nullable Object> T explaining(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      throw new StartupException("Cannot start: " + e.getMessage(), e);
    }
  }
}
