package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.Timestamped;
import java.util.function.Function;

/** Finds how today's code reads what an earlier build stored. */
public final class StateReaders {
  private StateReaders() {}

  /** Throws an {@link ApusException} if the stored state cannot become the declared one. */
  public static void check(String step, StateSchema stored, StateDescriptor declared) {
    requireNonNull(of(step, stored, declared));
  }

  /** The reader of one stored entry. */
  static Function<Decoder, Object> of(String step, StateSchema stored, StateDescriptor declared) {
    if (!stored.hasFormOf(declared.schema())) {
      throw refusal(
          step,
          stored,
          declared,
          "Restore the declaration, or register it under a new name and drop this one with Pipeline.dropState.");
    }
    Function<Decoder, Object> value = valueReader(step, stored, declared);
    return stored.expiry().isEmpty()
        ? value
        : in -> new Timestamped(in.readLong(), value.apply(in));
  }

  private static Function<Decoder, Object> valueReader(
      String step, StateSchema stored, StateDescriptor declared) {
    if (Evolution.sameBytes(stored.values(), declared.codec().schema())) {
      return declared.codec()::decode;
    }
    for (StateDescriptor.Upgrade<?> migration : declared.migrations()) {
      if (Evolution.sameBytes(stored.values(), migration.old().schema())) {
        return migrating(step, declared, migration);
      }
    }
    try {
      return Evolution.reader(stored.values(), declared.codec());
    } catch (CodecException e) {
      throw refusal(
          step,
          stored,
          declared,
          e.getMessage() + " Or convert the state with migrating(oldCodec, function).");
    }
  }

  private static <O> Function<Decoder, Object> migrating(
      String step, StateDescriptor declared, StateDescriptor.Upgrade<O> migration) {
    return in -> {
      O old = migration.old().decode(in);
      try {
        return requireNonNull(migration.function().apply(old), "it returned null");
      } catch (RuntimeException e) {
        throw new ApusException(
            "The migration of state '%s' of step '%s' failed on %s: %s. Nothing is lost; correct it and start again."
                .formatted(declared.name(), step, old, e),
            e);
      }
    };
  }

  private static ApusException refusal(
      String step, StateSchema stored, StateDescriptor declared, String advice) {
    return new ApusException(
        "State '%s' of step '%s' is stored as %s, but is now registered as %s. %s"
            .formatted(stored.name(), step, stored, declared.schema(), advice));
  }
}
