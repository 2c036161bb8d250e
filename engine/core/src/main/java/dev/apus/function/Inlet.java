package dev.apus.function;

/** The name and type of one input of a {@code Computation}. */
@SuppressWarnings("UnusedTypeParameter") // It ties a stream to its handler.
public record Inlet<T>(String name) implements Dependency {
  public static <T> Inlet<T> named(String name) {
    return new Inlet<>(name);
  }
}
