package io.warren.broker.settings;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells a setting's name from a misspelling, and from a name that belongs to somebody else. */
final class Spelling {
  /** What launchers and container images customarily set. */
  private static final Pattern LAUNCHER =
      Pattern.compile("WARREN[._](HOME|VERSION|OPTS|JAVA[._-]OPTS)", Pattern.CASE_INSENSITIVE);

  /** What the operator's commands read, often in the shell that also starts the broker. */
  private static final Pattern CLIENT = Pattern.compile("WARREN_(URL|USER|PASSWORD)");

  /** What Kubernetes injects for every service whose name starts with "warren". */
  private static final Pattern SERVICE_LINK =
      Pattern.compile("WARREN_(\\w+_)?(SERVICE_(HOST|PORT\\w*)|PORT_\\d+_(TCP|UDP|SCTP)\\w*)");

  /** It also injects {@code WARREN_PORT=tcp://10.0.0.1:5672}, which is not our setting. */
  private static final Pattern SERVICE_ADDRESS =
      Pattern.compile("WARREN_(\\w+_)?PORT=(tcp|udp|sctp)://.*");

  private Spelling() {}

  /** Whether a system property or environment variable is meant as a setting. */
  static boolean isOurs(String name, String value, String prefix) {
    return name.regionMatches(true, 0, prefix, 0, prefix.length())
        && !LAUNCHER.matcher(name).matches()
        && !CLIENT.matcher(name).matches()
        && !SERVICE_LINK.matcher(name).matches()
        && !SERVICE_ADDRESS.matcher(name + "=" + value).matches();
  }

  /** The setting that is spelt so, or a refusal that suggests the nearest. */
  static Setting<?> find(String kind, String name, Function<Setting<?>, String> spelling) {
    Optional<Setting<?>> nearest =
        Settings.ALL.stream()
            .min(Comparator.comparingInt(each -> distance(spelling.apply(each), name)));
    String suggestion = spelling.apply(nearest.orElseThrow());
    if (suggestion.equals(name)) {
      return nearest.orElseThrow();
    }
    String help =
        distance(suggestion, name) <= 3
            ? "Did you mean " + suggestion + "?"
            : Settings.ALL.stream().map(spelling).collect(Collectors.joining(", ", "Known: ", "."));
    throw new SettingException("Unknown " + kind + " " + name + ". " + help);
  }

  /** Levenshtein's edit distance, ignoring letter case. */
  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, 1 + Math.min(row[j], row[j - 1]));
      }
    }
    return row[b.length()];
  }
}
