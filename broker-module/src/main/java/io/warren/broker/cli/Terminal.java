package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.PrintStream;
import java.io.SyncFailedException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Everything that a command shows or asks. Names and bodies come from strangers, so no character
 * that a terminal would obey is ever written.
 */
final class Terminal {
  /** Control characters, and those that reorder or hide the text around them. */
  private static final String INVISIBLE =
      "\\p{Cc}\\u061c\\u200b\\u200e\\u200f\\u2028-\\u202e\\u2066-\\u2069\\ufeff";

  private static final Pattern IN_A_LINE = Pattern.compile("[" + INVISIBLE + "]");
  private static final Pattern IN_A_BLOCK = Pattern.compile("[" + INVISIBLE + "&&[^\n\t]]");

  private Terminal() {}

  /** The text on one line, with its invisible characters spelt out. */
  static String visible(String text) {
    return escape(IN_A_LINE, text);
  }

  /** The escapes are JSON's, so this changes no value in a JSON text. */
  private static String escape(Pattern invisible, String text) {
    if (isPlain(text)) {
      return text;
    }
    return invisible
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  /** Spares most text the pattern, which is several times slower. */
  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  static String count(long number) {
    // Formatting is slow, and most of a long table's figures are small.
    return number < 1000 ? Long.toString(number) : String.format(Locale.ROOT, "%,d", number);
  }

  static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  static String bytes(long number) {
    int power = (63 - Long.numberOfLeadingZeros(Math.max(1, number))) / 10;
    double scaled = number / Math.pow(1024, power);
    return power == 0
        ? number + " B"
        : String.format(Locale.ROOT, "%.1f %siB", scaled, "KMGTPE".charAt(power - 1));
  }

  static String duration(long seconds) {
    long minutes = seconds / 60;
    long hours = minutes / 60;
    if (hours >= 24) {
      return hours / 24 + " d " + hours % 24 + " h";
    } else if (hours > 0) {
      return hours + " h " + minutes % 60 + " min";
    }
    return minutes > 0 ? minutes + " min" : seconds + " s";
  }

  /** Prints whole lines. When it returns, the operating system has taken them. */
  static void print(String lines) {
    if (!write(System.out, lines)) {
      throw Exit.FAILED.because("Cannot write to standard output.");
    }
  }

  /** If standard output is a file, makes what was printed outlive a power cut. */
  static void sync() {
    try {
      FileDescriptor.out.sync();
    } catch (SyncFailedException notAFile) {
      // A pipe or a terminal has nothing to sync.
    }
  }

  /** For people, beside the output proper. */
  static void remark(String lines) {
    write(System.err, lines);
  }

  private static boolean write(PrintStream stream, String lines) {
    stream.writeBytes((escape(IN_A_BLOCK, lines) + "\n").getBytes(UTF_8));
    return !stream.checkError();
  }

  /** Whether both standard input and standard output are a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Null means no terminal in Java 17, 21 and 25.
  static boolean isInteractive() {
    return System.console() != null;
  }

  /** Asks a person at a terminal. A script means what it says, and is not asked. */
  static void confirm(String question) {
    if (isInteractive()) {
      String answer =
          Objects.requireNonNull(System.console()).readLine("%s [y/N] ", visible(question));
      if (answer == null || !answer.strip().matches("(?i)y|yes")) {
        throw Exit.FAILED.because("Nothing was changed.");
      }
    }
  }
}
