package dev.apus.internal.contracts.state;

import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.time.TimeDomain;
import java.util.Map;
import java.util.Optional;

/** A state as the manifest describes it, which is enough to decode it without the job's code. */
public record StateSchema(
    String name,
    StateKind kind,
    Optional<Schema> keys,
    Schema values,
    Optional<TimeDomain> expiry) {
  public static final Codec<StateSchema> CODEC =
      Codec.ofRecord(
          StateSchema.class,
          Map.of("keys", Codec.optionalOf(Schema.CODEC), "values", Schema.CODEC));

  public StateSchema named(String other) {
    return new StateSchema(other, kind, keys, values, expiry);
  }

  /** Whether the two differ at most in the type of their values, and in their time to live. */
  public boolean hasFormOf(StateSchema other) {
    return kind == other.kind
        && (keys.isEmpty() || Evolution.sameBytes(keys.get(), other.keys.orElseThrow()));
  }

  /** Whether what was stored as the other is read as this without any change. */
  public boolean isStoredAs(StateSchema other) {
    return name.equals(other.name)
        && hasFormOf(other)
        && expiry.equals(other.expiry)
        && Evolution.sameBytes(values, other.values);
  }

  @Override
  public String toString() {
    return kind.label()
        + " state of "
        + keys.map(schema -> schema + " to ").orElse("")
        + values
        + expiry
            .map(
                domain ->
                    domain == TimeDomain.EVENT_TIME
                        ? ", expiring in event time"
                        : ", expiring in processing time")
            .orElse("");
  }
}
