package dev.apus.function;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.contracts.util.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The name, type and options of one output of a step. It is immutable. */
public final class Outlet<T> {
  private final String name;
  private final Codec<T> codec;
  private final @Nullable Set<Dependency> dependencies;
  private final @Nullable Function<? super T, String> idSuffix;

  private Outlet(
      String name,
      Codec<T> codec,
      @Nullable Set<Dependency> dependencies,
      @Nullable Function<? super T, String> idSuffix) {
    this.name = name;
    this.codec = codec;
    this.dependencies = dependencies;
    this.idSuffix = idSuffix;
  }

  public static <T> Outlet<T> of(String name, Codec<T> codec) {
    return new Outlet<>(Names.checked("output", name), codec, null, null);
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public static <T> Outlet<T> of(String name, Class<T> type) {
    return of(name, Codec.of(type));
  }

  /**
   * Declares all that may emit here; by default that is every input and the timers. The output's
   * watermark follows only these, and an emit from anything else fails the job.
   */
  public Outlet<T> dependingOn(Dependency first, Dependency... others) {
    Set<Dependency> all = new HashSet<>(List.of(others));
    all.add(first);
    return new Outlet<>(name, codec, Set.copyOf(all), idSuffix);
  }

  /**
   * Ends each id in a hash of the payload instead of an ordinal. The order in which one call emits
   * then does not matter, and equal outputs of one parent are one message.
   */
  public Outlet<T> withHashIds() {
    if (!codec.isDeterministic()) {
      throw new ApusException(
          "Output '%s' cannot have hash ids, since the codec of %s may write equal values as different bytes. Use withIds."
              .formatted(name, codec.schema()));
    }
    return withIds(value -> Digests.of(codec.toBytes(value)));
  }

  /**
   * As {@link #withHashIds}, with a suffix of the user's own. Two outputs of one parent that have
   * the same suffix must have the same payload.
   */
  public Outlet<T> withIds(Function<? super T, String> suffix) {
    return new Outlet<>(name, codec, dependencies, suffix);
  }

  public String name() {
    return name;
  }

  public Codec<T> codec() {
    return codec;
  }

  /** Absent when the defaults hold. */
  public Optional<Set<Dependency>> dependencies() {
    return Optional.ofNullable(dependencies);
  }

  /** Absent when ids end in an ordinal. */
  public Optional<Function<? super T, String>> idSuffix() {
    return Optional.ofNullable(idSuffix);
  }
}
