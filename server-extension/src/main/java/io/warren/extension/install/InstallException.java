package io.warren.extension.install;

import java.io.IOException;

/** A refusal or a failure whose message tells the user all that there is to know. */
final class InstallException extends IOException {
  private static final long serialVersionUID = 1L;

  InstallException(String message) {
    super(message);
  }
}
