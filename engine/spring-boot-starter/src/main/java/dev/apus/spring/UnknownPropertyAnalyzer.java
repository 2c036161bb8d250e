package dev.apus.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/**
 * Names mistyped properties. Boot's own report would also print their values, which may be
 * passwords.
 */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class UnknownPropertyAnalyzer
    extends AbstractFailureAnalyzer<UnboundConfigurationPropertiesException> {
  @Override
  protected @Nullable FailureAnalysis analyze(
      Throwable rootFailure, UnboundConfigurationPropertiesException cause) {
    List<String> names =
        cause.getUnboundProperties().stream()
            .map(property -> property.getName().toString())
            .toList();
    return names.stream().noneMatch(name -> name.startsWith("apus."))
        ? null
        : new FailureAnalysis(
            "Apus does not know the properties " + names + ".",
            "Correct their names, or remove them.",
            cause);
  }
}
