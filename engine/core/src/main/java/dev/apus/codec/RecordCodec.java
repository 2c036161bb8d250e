package dev.apus.codec;

import org.jspecify.annotations.Nullable;

/**
 * The codec of a Java record, from {@link Codec#ofRecord(Class)}. It is immutable: each {@code
 * with} method returns a new codec.
 *
 * <pre>{@code
 * record Meter(String id, long total, String unit, URI manual) {}
 *
 * Codec<Meter> meters = Codec.ofRecord(Meter.class)
 *     .withField("manual", Codec.STRING.asImmutable(URI::create, URI::toString))
 *     .withDefault("unit", "kWh");
 * }</pre>
 *
 * @param <R> the record type
 */
public sealed interface RecordCodec<R extends Record> extends Codec<R> permits ComposedRecordCodec {
  /**
   * Uses the given codec for a component. The codec of a {@code @Nullable} component never sees
   * null.
   *
   * @throws CodecException if the record has no such component
   */
  RecordCodec<R> withField(String name, Codec<?> codec);

  /**
   * Gives a component the value that it takes when data stored earlier lacks it.
   *
   * @throws CodecException if the record has no such component
   */
  RecordCodec<R> withDefault(String name, @Nullable Object value);
}
