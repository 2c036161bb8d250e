package dev.apus.spring;

import dev.apus.ApusException;
import org.springframework.util.ClassUtils;

/** A mistake in an application's beans or properties, with its fix apart for Boot's report. */
final class SetupException extends ApusException {
  private static final long serialVersionUID = 1L;

  final String problem;
  final String fix;

  SetupException(String problem, String fix) {
    super(problem + " " + fix);
    this.problem = problem;
    this.fix = fix;
  }

  /** Fails unless the application has a library, which is known by one of its classes. */
  static void requireLibrary(String property, String artifact, String className) {
    if (!ClassUtils.isPresent(className, SetupException.class.getClassLoader())) {
      throw new SetupException(
          "%s needs dev.apus:%s.".formatted(property, artifact),
          "Add it to the application's dependencies.");
    }
  }
}
