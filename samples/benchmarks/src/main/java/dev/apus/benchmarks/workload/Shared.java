package dev.apus.benchmarks.workload;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A reference that still leads to the same object after a peer has serialized it into a task. */
public record Shared<T>(UUID id, Class<T> type) implements Serializable {
  private static final Map<UUID, Object> OBJECTS = new ConcurrentHashMap<>();

  public static <T> Shared<T> of(Class<T> type, T object) {
    UUID id = UUID.randomUUID();
    OBJECTS.put(id, object);
    return new Shared<>(id, type);
  }

  public T get() {
    return type.cast(requireNonNull(OBJECTS.get(id)));
  }
}
