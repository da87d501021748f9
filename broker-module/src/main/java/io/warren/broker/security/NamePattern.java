package io.warren.broker.security;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A user's regular expression over names, which is safe to run on the engine thread: a search that
 * takes too many steps is abandoned and counts as no match. As in RabbitMQ, it may match anywhere
 * in the name.
 */
public final class NamePattern {
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_STEPS = 200_000;
  private static final int REMEMBERED_NAMES = 256;

  /** Quoted text, an escape, a character class, a long repeat, or what can match nothing. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\\\Q.*?(?:\\\\E|\\z)|\\\\c?.|\\[\\^?]?(?:\\\\.|[^]\\\\])*+]|\\{\\d{4,}|[(^$]",
          Pattern.DOTALL);

  private final String text;
  private final Pattern pattern;
  private final Map<String, Boolean> answers = new ConcurrentHashMap<>();

  /**
   * Compiles an expression.
   *
   * @throws IllegalArgumentException if it is not valid
   */
  public NamePattern(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a regular expression may have at most " + MAX_LENGTH + " characters");
    }
    this.text = text;
    try {
      this.pattern = Pattern.compile(TOKEN.matcher(text).replaceAll(this::metered));
    } catch (PatternSyntaxException e) {
      throw invalid(e.getDescription());
    }
  }

  /**
   * Backtracking through groups and anchors need not read a character, so each gets an empty
   * look-ahead in front, which asks the text for its length and can be counted.
   */
  private String metered(MatchResult match) {
    String token = match.group();
    if (token.startsWith("{")) {
      throw invalid("it repeats something more often than a name is long");
    }
    if (token.startsWith("[") && token.replaceAll("\\\\.", "").lastIndexOf('[') > 0) {
      // Java would read RabbitMQ's [[:alpha:]] as a union of classes, and match other names.
      throw invalid("write [ inside a character class as \\[, and [:alpha:] as \\p{Alpha}");
    }
    return "(?=)" + Matcher.quoteReplacement(token);
  }

  private IllegalArgumentException invalid(String why) {
    return new IllegalArgumentException("'" + text + "' is not a valid regular expression: " + why);
  }

  public boolean matches(String name) {
    if (text.equals(".*")) {
      return true;
    }
    Boolean answer = answers.get(name);
    if (answer == null) {
      if (answers.size() >= REMEMBERED_NAMES) {
        answers.clear();
      }
      answer = search(name);
      answers.put(name, answer);
    }
    return answer;
  }

  private boolean search(String name) {
    try {
      return pattern.matcher(new MeteredName(name)).useTransparentBounds(true).find();
    } catch (OutOfSteps | StackOverflowError e) {
      return false;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NamePattern that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The expression as it was written. */
  @Override
  public String toString() {
    return text;
  }

  private static final class OutOfSteps extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OutOfSteps() {
      super(null, null, false, false);
    }
  }

  private static final class MeteredName implements CharSequence {
    private final String name;
    private int steps;

    MeteredName(String name) {
      this.name = name;
    }

    private String step() {
      if (++steps > MAX_STEPS) {
        throw new OutOfSteps();
      }
      return name;
    }

    @Override
    public int length() {
      return step().length();
    }

    @Override
    public char charAt(int index) {
      return step().charAt(index);
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return name.subSequence(start, end);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}
