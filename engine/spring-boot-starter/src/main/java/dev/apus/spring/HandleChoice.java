package dev.apus.spring;

import static java.util.stream.Collectors.joining;

import dev.apus.spring.Injectable.TypeFit;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;

/** Chooses what one field or parameter gets. It never guesses between two, or at a type. */
final class HandleChoice {
  private static final Set<String> QUALIFIERS =
      Set.of(Qualifier.class.getName(), "jakarta.inject.Named");

  private final DependencyDescriptor point;
  private final ResolvableType wanted;
  private final List<Injectable> ofKind;

  HandleChoice(DependencyDescriptor point, List<Injectable> all) {
    this.point = point;
    wanted = point.getResolvableType();
    ofKind = all.stream().filter(each -> wanted.toClass().isAssignableFrom(each.kind())).toList();
  }

  /** Empty if nothing fits and the point can do without. */
  Optional<Object> choose(boolean isRequired) {
    Optional<String> qualifier = qualifier();
    String variable = point.getDependencyName();
    List<Injectable> named =
        where(
            ofKind,
            each ->
                qualifier
                    .map(each::hasName)
                    .orElseGet(() -> variable != null && each.isNamedLike(variable)));
    // A name whose type is wrong is a mistake, even if the type fits something else.
    boolean isByName = qualifier.isPresent() || !named.isEmpty();
    List<Injectable> fitting =
        isByName
            ? where(named, each -> each.fitTo(wanted) != TypeFit.NONE)
            : where(ofKind, each -> each.fitTo(wanted) == TypeFit.EXACT);
    if (fitting.size() == 1) {
      return Optional.of(fitting.get(0).value());
    } else if (fitting.size() > 1) {
      throw refusal(
          "several fit",
          fitting,
          "Name the variable after one of them, or give its name in a @Qualifier.");
    } else if (!named.isEmpty()) {
      throw refusal(
          "what has its name has another type",
          ofKind,
          "Correct its type, or name another in a @Qualifier.");
    } else if (!isRequired) {
      return Optional.empty();
    } else if (ofKind.isEmpty()) {
      throw refusal(
          "no Pipeline bean has any " + wanted.toClass().getSimpleName(),
          ofKind,
          "Declare a Pipeline bean that has one.");
    }
    throw refusal(
        qualifier.map(name -> "none is named \"" + name + "\"").orElse("none has that type"),
        ofKind,
        "Ask for one of these. One with a ? in its type must be named, by the variable or in a @Qualifier.");
  }

  private Optional<String> qualifier() {
    Stream<MergedAnnotation<Annotation>> annotations =
        MergedAnnotations.from(point.getAnnotations()).stream();
    // As in Spring, a setter's own qualifier is that of its parameter.
    if (point.getMember() instanceof Method method && method.getReturnType() == void.class) {
      annotations = Stream.concat(annotations, MergedAnnotations.from(method).stream());
    }
    return annotations
        .filter(annotation -> QUALIFIERS.contains(annotation.getType().getName()))
        .map(annotation -> annotation.getString("value"))
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  private SetupException refusal(String reason, List<Injectable> listed, String fix) {
    String variable = point.getDependencyName();
    return new SetupException(
        "%s needs %s%s, but %s%s"
            .formatted(
                point.getMember().getDeclaringClass().getName(),
                wanted,
                variable == null ? "" : " " + variable,
                reason,
                listed.isEmpty()
                    ? "."
                    : listed.stream()
                        .map(each -> "\n  " + each)
                        .collect(joining("", ". The pipelines have:", "\n"))),
        fix);
  }

  private static List<Injectable> where(List<Injectable> all, Predicate<Injectable> test) {
    return all.stream().filter(test).toList();
  }
}
