package io.warren.broker.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;

/** What a command reads: files, in which {@code -} means standard input, and passwords. */
final class Input {
  static final Path STANDARD = Path.of("-");

  private static final int MAX_PASSWORD_BYTES = 4096;
  private static final int BYTE_ORDER_MARK = 0xfeff;

  private Input() {}

  static InputStream open(Path file) throws IOException {
    return file.equals(STANDARD) ? System.in : Files.newInputStream(file);
  }

  static byte[] bytes(Path file, int limit) {
    try (InputStream in = open(file)) {
      byte[] bytes = in.readNBytes(limit + 1);
      if (bytes.length > limit) {
        throw new IOException("it is larger than " + Terminal.bytes(limit));
      }
      return bytes;
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  /** UTF-8 without its byte order mark. Other encodings are refused, not guessed. */
  static BufferedReader reader(InputStream in) throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
    reader.mark(1);
    if (reader.read() != BYTE_ORDER_MARK) {
      reader.reset();
    }
    return reader;
  }

  /** The lines that are not empty, joined by line feeds. */
  static String text(Path file, int limit) {
    try (BufferedReader reader = reader(new ByteArrayInputStream(bytes(file, limit)))) {
      return reader.lines().filter(line -> !line.isEmpty()).collect(Collectors.joining("\n"));
    } catch (IOException e) {
      throw unreadable(file, e);
    } catch (UncheckedIOException e) {
      throw unreadable(file, new CharacterCodingException());
    }
  }

  static String password(Path file) {
    String password = text(file, MAX_PASSWORD_BYTES);
    if (password.isEmpty() || password.contains("\n")) {
      throw Exit.USAGE.because("Expected one line with the password in " + name(file) + ".");
    }
    return password;
  }

  static String typedPassword(String prompt) {
    char[] typed =
        Objects.requireNonNull(System.console()).readPassword("%s: ", Terminal.visible(prompt));
    if (typed == null || typed.length == 0) {
      throw Exit.USAGE.because("No password was typed.");
    }
    return new String(typed);
  }

  static Exit.Failure unreadable(Path file, IOException e) {
    return Exit.FAILED.because("Cannot read " + name(file) + ": " + describe(e) + ".");
  }

  private static String name(Path file) {
    return file.equals(STANDARD) ? "standard input" : file.toString();
  }

  /** The message of a file system's exception is often the bare path. */
  static String describe(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or directory";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "it already exists";
    } else if (e instanceof CharacterCodingException) {
      return "it is not UTF-8 text";
    }
    return String.valueOf(
        e instanceof FileSystemException named ? named.getReason() : e.getMessage());
  }
}
