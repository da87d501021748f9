package io.warren.extension;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/** Skips the steps after one that failed, each of which would only wait for its timeout. */
final class StopAtFirstFailure implements TestWatcher, ExecutionCondition {
  private final Set<Class<?>> failed = new HashSet<>();

  @Override
  public void testFailed(ExtensionContext context, Throwable cause) {
    failed.add(context.getRequiredTestClass());
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    return failed.contains(context.getRequiredTestClass())
        ? ConditionEvaluationResult.disabled("an earlier step failed")
        : ConditionEvaluationResult.enabled("no step has failed");
  }
}
