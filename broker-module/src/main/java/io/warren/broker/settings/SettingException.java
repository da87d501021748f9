package io.warren.broker.settings;

/** A setting that does not exist, or a value that does not fit. The message says which. */
public final class SettingException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  SettingException(String message) {
    super(message);
  }
}
