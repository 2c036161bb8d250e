package dev.apus.internal.contracts.state;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.util.Names;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that the engine knows of a state.
 *
 * @param codec that of the value, of a list's elements, or of a map's values
 * @param keys that of a map's keys
 * @param function the operator of a reducing state, or the aggregator of an aggregating one
 */
public record StateDescriptor(
    String name,
    StateKind kind,
    Codec<Object> codec,
    @Nullable Codec<?> keys,
    @Nullable Expiry timeToLive,
    List<Upgrade<?>> migrations,
    @Nullable Object function) {
  /** What every state's spec is, behind its public type. */
  public interface Spec {
    StateDescriptor descriptor();
  }

  /** A time to live. */
  public record Expiry(Duration duration, TimeDomain domain, boolean isRefreshedByReads) {}

  /** How to make today's type from one that an earlier build stored. */
  public record Upgrade<O>(Codec<O> old, Function<O, ?> function) {}

  public static StateDescriptor of(String name, StateKind kind, Codec<?> codec) {
    return internal(Names.checked("state", name), kind, codec);
  }

  /** For the engine's own states, whose names start with an underscore as no user's can. */
  public static StateDescriptor internal(String name, StateKind kind, Codec<?> codec) {
    return new StateDescriptor(
        name, kind, Codecs.erased(Codecs.framed(codec)), null, null, List.of(), null);
  }

  /** The descriptor behind a spec that a user has given. */
  public static StateDescriptor ofSpec(Object spec) {
    if (spec instanceof Spec own) {
      return own.descriptor();
    }
    throw new ApusException(
        spec.getClass().getName() + " is not a state that Apus knows. Declare state with States.");
  }

  public StateDescriptor withFunction(Object function) {
    return new StateDescriptor(name, kind, codec, keys, timeToLive, migrations, function);
  }

  public StateDescriptor withCodec(Codec<Object> other) {
    return new StateDescriptor(name, kind, other, keys, timeToLive, migrations, function);
  }

  public StateDescriptor withKeys(Codec<?> keys) {
    return new StateDescriptor(name, kind, codec, keys, timeToLive, migrations, function);
  }

  public StateDescriptor expiring(Expiry timeToLive) {
    return new StateDescriptor(name, kind, codec, keys, timeToLive, migrations, function);
  }

  public <O> StateDescriptor migrating(Codec<O> old, Function<O, ?> conversion) {
    if (Evolution.sameBytes(old.schema(), codec.schema())) {
      throw new ApusException(
          "State '%s' cannot be migrated from %s, since nothing stored tells that from %s. Wrap the new type in a record, or rename a field."
              .formatted(name, old.schema(), codec.schema()));
    }
    List<Upgrade<?>> all = new ArrayList<>(migrations);
    all.add(new Upgrade<>(Codecs.framed(old), conversion));
    return new StateDescriptor(name, kind, codec, keys, timeToLive, List.copyOf(all), function);
  }

  /** What the schema leaves out of the time to live, because it may change between starts. */
  public String life() {
    return timeToLive == null
        ? "ever"
        : timeToLive.duration() + (timeToLive.isRefreshedByReads() ? " from a read" : "");
  }

  public StateSchema schema() {
    return new StateSchema(
        name,
        kind,
        Optional.ofNullable(keys).map(Codec::schema),
        codec.schema(),
        Optional.ofNullable(timeToLive).map(Expiry::domain));
  }
}
