package io.warren.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;

/**
 * A Java agent in each child JVM. It halts the JVM when standard input closes, which happens
 * however the parent ends. It also runs asadmin commands from standard input, because Payara Micro
 * has no administration port. It is copied as one class file, so it can have no nested class.
 */
public final class Tether {
  static final String SEPARATOR = "\t";
  static final String SUCCEEDED = " succeeded: ";
  static final String FAILED = " failed: ";

  private Tether() {}

  public static void premain(String unused, Instrumentation jvm) {
    PrintStream parent = System.out;
    inBackground(
        () -> {
          try (var input = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line; (line = input.readLine()) != null; ) {
              String[] words = line.split(SEPARATOR, -1);
              inBackground(
                  () -> parent.println(words[0] + asadmin(jvm, words).replaceAll("\\R", " ")));
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } finally {
            Runtime.getRuntime().halt(1);
          }
        });
  }

  private static void inBackground(Runnable task) {
    var thread = new Thread(task, "tether");
    thread.setDaemon(true);
    thread.start();
  }

  /** The words are a tag for the answer, the command, and its arguments. */
  private static String asadmin(Instrumentation jvm, String[] words) {
    try {
      Class<?> globals =
          Arrays.stream(jvm.getAllLoadedClasses())
              .filter(type -> type.getName().equals("org.glassfish.internal.api.Globals"))
              .findFirst()
              .orElseThrow();
      ClassLoader payara = globals.getClassLoader();
      Thread.currentThread().setContextClassLoader(payara);
      Class<?> runnerType = payara.loadClass("org.glassfish.embeddable.CommandRunner");
      Class<?> resultType = payara.loadClass("org.glassfish.embeddable.CommandResult");
      Object runner =
          payara
              .loadClass("org.glassfish.hk2.api.ServiceLocator")
              .getMethod("getService", Class.class, Annotation[].class)
              .invoke(
                  globals.getMethod("getDefaultHabitat").invoke(null),
                  runnerType,
                  new Annotation[0]);
      Object result =
          runnerType
              .getMethod("run", String.class, String[].class)
              .invoke(runner, words[1], Arrays.copyOfRange(words, 2, words.length));
      String status = String.valueOf(resultType.getMethod("getExitStatus").invoke(result));
      Object output = resultType.getMethod("getOutput").invoke(result);
      Object cause = resultType.getMethod("getFailureCause").invoke(result);
      return status.equals("FAILURE") ? FAILED + output + " " + cause : SUCCEEDED + output;
    } catch (ReflectiveOperationException | RuntimeException e) {
      return FAILED + e + " " + e.getCause();
    }
  }
}
