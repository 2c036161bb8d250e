package dev.apus.internal.contracts.layout;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What is compiled for each {@link FlatPart}. It is kept with a class of the user's, so that an
 * application that is unloaded takes it along.
 */
final class ByPart<T> extends ClassValue<Map<FlatPart, T>> {
  private final Function<FlatPart, T> compiler;

  ByPart(Function<FlatPart, T> compiler) {
    this.compiler = compiler;
  }

  T get(FlatPart part) {
    FlatPart inner = part;
    while (inner instanceof FlatPart.Maybe maybe) {
      inner = maybe.content();
    }
    Class<?> home = inner.type().getClassLoader() == null ? ByPart.class : inner.type();
    return get(home).computeIfAbsent(part, compiler);
  }

  @Override
  protected Map<FlatPart, T> computeValue(Class<?> type) {
    return new ConcurrentHashMap<>();
  }
}
