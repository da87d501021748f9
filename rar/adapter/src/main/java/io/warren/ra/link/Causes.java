package io.warren.ra.link;

import io.warren.broker.error.BrokerException;
import io.warren.broker.error.ReplyCode;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks through the wrappers that containers put around exceptions. */
public final class Causes {
  /** A chain of causes can be a circle. */
  private static final int MAX_DEPTH = 32;

  private Causes() {}

  /** The failure and its causes, outermost first. */
  public static Stream<Throwable> of(@Nullable Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_DEPTH);
  }

  public static <T extends Throwable> Optional<T> find(@Nullable Throwable failure, Class<T> type) {
    return of(failure).filter(type::isInstance).map(type::cast).findFirst();
  }

  /** Whether the broker refused with this code. */
  public static boolean isRefusal(Throwable failure, ReplyCode code) {
    return find(failure, BrokerException.class).filter(each -> each.code() == code).isPresent();
  }
}
