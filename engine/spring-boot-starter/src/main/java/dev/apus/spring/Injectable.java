package dev.apus.spring;

import static java.util.stream.Collectors.joining;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyedState;
import dev.apus.KeyedStateView;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.TableView;
import dev.apus.codec.Codec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;

/**
 * A job, or one of its handles.
 *
 * @param arguments its type arguments, with {@code Object} for what its codecs do not tell
 * @param path its names within the job, from the outermost
 */
record Injectable(
    Class<?> kind, List<Type> arguments, String job, List<String> path, Object value) {
  /** From the worst. */
  enum TypeFit {
    NONE,
    UNKNOWN,
    EXACT
  }

  static Injectable of(Job job, String name, SourceStream<?> inbox) {
    return new Injectable(
        Inbox.class,
        List.of(Codec.typeOf(inbox.codec())),
        job.name(),
        List.of(name),
        inbox.in(job));
  }

  static Injectable of(Job job, Table<?, ?> table) {
    return new Injectable(
        TableView.class,
        List.of(Codec.typeOf(table.keys()), Codec.typeOf(table.codec())),
        job.name(),
        List.of(table.name()),
        table.in(job));
  }

  static Injectable of(Job job, KeyedState<?, ?> state) {
    return new Injectable(
        KeyedStateView.class,
        List.of(Codec.typeOf(state.keys()), state.codec().map(Codec::typeOf).orElse(Object.class)),
        job.name(),
        List.of(state.step(), state.name()),
        state.in(job));
  }

  /** Whether a qualifier is its full name, or any run of its parts but the job's alone. */
  boolean hasName(String qualifier) {
    if (qualifier.equals(job) && !path.isEmpty()) {
      return path.contains(qualifier);
    }
    return ("/" + fullName() + "/").contains("/" + qualifier + "/");
  }

  /** A variable {@code bestCustomers} is named after "best-customers". */
  boolean isNamedLike(String variable) {
    return (path.isEmpty() ? List.of(job) : path)
        .stream().anyMatch(name -> lettersOf(name).equalsIgnoreCase(lettersOf(variable)));
  }

  TypeFit fitTo(ResolvableType wanted) {
    return fitOfAll(wanted.getGenerics(), arguments);
  }

  @Override
  public String toString() {
    return show(kind, arguments) + " \"" + fullName() + "\"";
  }

  private String fullName() {
    return Stream.concat(Stream.of(job), path.stream()).collect(joining("/"));
  }

  private static String lettersOf(String name) {
    return name.replaceAll("[^\\p{L}\\p{N}]", "");
  }

  private static TypeFit fitOfAll(ResolvableType[] wanted, List<Type> known) {
    return IntStream.range(0, Math.min(wanted.length, known.size()))
        .mapToObj(i -> fit(wanted[i], known.get(i)))
        .min(Comparator.naturalOrder())
        .orElse(TypeFit.EXACT);
  }

  private static TypeFit fit(ResolvableType wanted, Type known) {
    Class<?> raw = wanted.resolve();
    if (raw == null) {
      return TypeFit.EXACT; // A bare wildcard, or a raw type.
    } else if (known.equals(Object.class)) {
      return TypeFit.UNKNOWN;
    } else if (wanted.getType() instanceof WildcardType) {
      return wanted.isAssignableFrom(ResolvableType.forType(known)) ? TypeFit.EXACT : TypeFit.NONE;
    } else if (known instanceof ParameterizedType generic) {
      return raw.equals(generic.getRawType())
          ? fitOfAll(wanted.getGenerics(), List.of(generic.getActualTypeArguments()))
          : TypeFit.NONE;
    }
    return raw.equals(known) ? TypeFit.EXACT : TypeFit.NONE;
  }

  private static String show(Type type) {
    if (type instanceof ParameterizedType generic) {
      return show((Class<?>) generic.getRawType(), List.of(generic.getActualTypeArguments()));
    }
    return type.equals(Object.class) ? "?" : ((Class<?>) type).getSimpleName();
  }

  private static String show(Class<?> raw, List<Type> arguments) {
    return arguments.isEmpty()
        ? raw.getSimpleName()
        : arguments.stream()
            .map(Injectable::show)
            .collect(joining(", ", raw.getSimpleName() + "<", ">"));
  }
}
