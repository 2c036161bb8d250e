package dev.apus.spring;

import dev.apus.ApusException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a start that Apus has refused in its own words, and not as a stack trace. */
final class ApusFailureAnalyzer extends AbstractFailureAnalyzer<ApusException> {
  @Override
  protected FailureAnalysis analyze(Throwable rootFailure, ApusException cause) {
    return cause instanceof SetupException setup
        ? new FailureAnalysis(setup.problem, setup.fix, cause)
        : new FailureAnalysis(
            cause.getMessage(),
            "Correct that, and start again. The option --debug shows the stack trace.",
            cause);
  }
}
