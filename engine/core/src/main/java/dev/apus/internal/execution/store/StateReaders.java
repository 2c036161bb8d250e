package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.state.Timestamped;
import dev.apus.time.TimeDomain;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Finds how today's code reads what an earlier build stored. */
public final class StateReaders {
  /** A state's codec, reading what another type has written. */
  private record Converting(Codec<Object> current, Function<Decoder, Object> reader)
      implements Codec<Object> {
    @Override
    public void encode(Object value, Encoder out) {
      current.encode(value, out);
    }

    @Override
    public Object decode(Decoder in) {
      return reader.apply(in);
    }

    @Override
    public Schema schema() {
      return current.schema();
    }
  }

  private StateReaders() {}

  /** Throws an {@link ApusException} if the stored state cannot become the declared one. */
  public static void check(String step, StateSchema stored, StateDescriptor declared) {
    requireNonNull(valueReader(step, stored, declared));
  }

  /** Reads all that a key has of a state, as another build's {@link StateView#codec} wrote it. */
  public static Codec<Object> ofWhole(String step, StateSchema stored, StateDescriptor declared) {
    Codec<Object> entries = new Converting(declared.codec(), valueReader(step, stored, declared));
    return StateView.asStored(declared.withCodec(entries)).codec();
  }

  /**
   * The reader of one stored entry.
   *
   * @param present gives the time from which an entry lives, if it was stored with none
   */
  static Function<Decoder, Object> of(
      String step,
      StateSchema stored,
      StateDescriptor declared,
      ToLongFunction<TimeDomain> present) {
    Function<Decoder, Object> value = valueReader(step, stored, declared);
    Optional<TimeDomain> expiry = declared.schema().expiry();
    if (stored.expiry().equals(expiry)) {
      return expiry.isEmpty() ? value : in -> new Timestamped(in.readLong(), value.apply(in));
    }
    return in -> {
      if (stored.expiry().isPresent()) {
        in.readLong();
      }
      Object read = value.apply(in);
      return expiry.isEmpty() ? read : new Timestamped(present.applyAsLong(expiry.get()), read);
    };
  }

  private static Function<Decoder, Object> valueReader(
      String step, StateSchema stored, StateDescriptor declared) {
    if (!stored.hasFormOf(declared.schema())) {
      throw refusal(
          step,
          stored,
          declared,
          "Restore the declaration, or register it under a new name and drop this one with Pipeline.dropState.");
    }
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
