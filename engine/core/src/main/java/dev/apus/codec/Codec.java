package dev.apus.codec;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.Unchecked;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Turns values of one type into bytes and back.
 *
 * <pre>{@code
 * record Meter(String id, long total) {}
 *
 * Codec<Meter> meters = Codec.of(Meter.class);
 * Codec<List<Meter>> readings = Codec.listOf(meters);
 * Codec<URI> links = Codec.STRING.asImmutable(URI::create, URI::toString);
 * }</pre>
 *
 * <p>Two keys are the same key when their bytes are the same, so a codec must write equal values as
 * equal bytes, in every process, or {@linkplain #isDeterministic say that it does not}. One codec
 * is used by many threads at once. The built-in codecs refuse null, and report damaged bytes, with
 * a {@link CodecException}.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
  Codec<Boolean> BOOLEAN = Constants.BOOLEAN;
  Codec<Byte> BYTE = Constants.BYTE;
  Codec<Short> SHORT = Constants.SHORT;
  Codec<Character> CHAR = Constants.CHAR;
  Codec<Integer> INT = Constants.INT;
  Codec<Long> LONG = Constants.LONG;

  /** Agrees with {@link Float#equals}: all NaNs are one value, and the two zeros differ. */
  Codec<Float> FLOAT = Constants.FLOAT;

  /** Agrees with {@link Double#equals}: all NaNs are one value, and the two zeros differ. */
  Codec<Double> DOUBLE = Constants.DOUBLE;

  /** Keeps any string exactly, even one with unpaired surrogates. */
  Codec<String> STRING = Constants.STRING;

  Codec<byte[]> BYTES = Constants.BYTES;
  Codec<int[]> INTS = Constants.INTS;
  Codec<long[]> LONGS = Constants.LONGS;
  Codec<double[]> DOUBLES = Constants.DOUBLES;
  Codec<Instant> INSTANT = Constants.INSTANT;
  Codec<Duration> DURATION = Constants.DURATION;
  Codec<LocalDate> LOCAL_DATE = Constants.LOCAL_DATE;
  Codec<LocalTime> LOCAL_TIME = Constants.LOCAL_TIME;
  Codec<LocalDateTime> LOCAL_DATE_TIME = Constants.LOCAL_DATE_TIME;
  Codec<OffsetDateTime> OFFSET_DATE_TIME = Constants.OFFSET_DATE_TIME;
  Codec<ZonedDateTime> ZONED_DATE_TIME = Constants.ZONED_DATE_TIME;
  Codec<UUID> UUID = Constants.UUID;

  /** Agrees with {@link BigDecimal#equals}: the scale is kept, so 1.0 and 1.00 differ. */
  Codec<BigDecimal> BIG_DECIMAL = Constants.BIG_DECIMAL;

  Codec<BigInteger> BIG_INTEGER = Constants.BIG_INTEGER;

  /** Appends the value's bytes. After a failure, {@code out} may hold some of them. */
  void encode(T value, Encoder out);

  /** Reads exactly the bytes that one call of {@link #encode} wrote. */
  T decode(Decoder in);

  /** Describes the bytes. A codec of your own returns {@link Schema#opaque}. */
  Schema schema();

  /** Whether no part of any value can ever change, so that values are shared and not copied. */
  default boolean isImmutable() {
    return false;
  }

  /**
   * Whether equal values always give equal bytes, in every process. If not, the codec is refused
   * for keys, and what it writes is left out of the checks of replays. A codec that is built from
   * others is deterministic if they all are.
   */
  default boolean isDeterministic() {
    return true;
  }

  /** Returns the value itself if it is immutable, and otherwise a deep copy. */
  default T copy(T value) {
    return isImmutable() ? value : fromBytes(toBytes(value));
  }

  /** Encodes one value into an array of its own. */
  default byte[] toBytes(T value) {
    Encoder out = new Encoder();
    encode(Nulls.refuse(value, "The value"), out);
    return out.toByteArray();
  }

  /** Decodes one value, which must fill the array. */
  default T fromBytes(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    T value = decode(in);
    if (in.hasMore()) {
      throw in.damaged(in.remaining() + " bytes are left after the value");
    }
    return value;
  }

  /**
   * Returns a codec that stores another type as this one, with this schema. Its values are taken to
   * be mutable.
   */
  default <U> Codec<U> as(Function<T, U> wrap, Function<U, T> unwrap) {
    return new MappedCodec<>(this, wrap, unwrap, /* isImmutable= */ false);
  }

  /** Like {@link #as}, with your promise that values of the other type never change. */
  default <U> Codec<U> asImmutable(Function<T, U> wrap, Function<U, T> unwrap) {
    return new MappedCodec<>(this, wrap, unwrap, /* isImmutable= */ true);
  }

  /**
   * The codec of a record, a sealed interface of records, an enum, or the type of one of the
   * constants above. Wherever Apus takes a class in place of a codec, it uses this.
   *
   * @throws CodecException if the class is none of those
   */
  static <T> Codec<T> of(Class<T> type) {
    Codec<T> codec = Unchecked.cast(of((Type) type));
    // Nothing can give a record's component a codec later, so one that has none is reported now.
    requireNonNull(codec.schema());
    return codec;
  }

  /**
   * As {@link #of(Class)}, for a framework that has a type with its arguments, such as {@code
   * List<String>}.
   */
  static Codec<?> of(Type type) {
    return Derivation.codecOfRoot(type);
  }

  /**
   * The type of a codec's values, for a framework that chooses by type. It has {@code Object} for
   * any part whose codec does not tell: one from {@link #as}, or one of the application's own.
   */
  static Type typeOf(Codec<?> codec) {
    return ValueTypes.of(codec);
  }

  /** Stores an enum's constants by name, so that they can be reordered and added to. */
  static <E extends Enum<E>> Codec<E> ofEnum(Class<E> type) {
    return new EnumCodec<>(type);
  }

  /** Stores a list's elements in their order. */
  static <E> Codec<List<E>> listOf(Codec<E> element) {
    return new ListCodec<>(FramedCodec.ifOpaque(element));
  }

  /** Stores a set in the order of its elements' bytes. Decoded and copied sets keep that order. */
  static <E> Codec<Set<E>> setOf(Codec<E> element) {
    return new SetCodec<>(FramedCodec.ifOpaque(element));
  }

  /** Stores a map in the order of its keys' bytes. Decoded and copied maps keep that order. */
  static <K, V> Codec<Map<K, V>> mapOf(Codec<K> key, Codec<V> value) {
    return new MapCodec<>(FramedCodec.ifOpaque(key), FramedCodec.ifOpaque(value));
  }

  /** Stores a value that may be absent. */
  static <E> Codec<Optional<E>> optionalOf(Codec<E> element) {
    return new OptionalCodec<>(FramedCodec.ifOpaque(element));
  }

  /** Stores an array of objects just as a list of them is stored. */
  static <E> Codec<E[]> arrayOf(Class<E> elementType, Codec<E> element) {
    return new ArrayCodec<>(elementType, FramedCodec.ifOpaque(element));
  }

  /**
   * Stores a record field by field, with codecs derived from the components' declared types. A
   * component that has no codec is reported when the codec is first used, since {@link
   * RecordCodec#withField} may still give it one.
   */
  static <R extends Record> RecordCodec<R> ofRecord(Class<R> type) {
    return new ComposedRecordCodec<>(type, Derivation.root(type));
  }

  /**
   * Like {@link #ofRecord(Class)}, with codecs for the named components. A generic record needs one
   * for each component whose type mentions a type parameter.
   */
  static <R extends Record> RecordCodec<R> ofRecord(Class<R> type, Map<String, Codec<?>> fields) {
    RecordCodec<R> codec = ofRecord(type);
    for (Map.Entry<String, Codec<?>> field : fields.entrySet()) {
      codec = codec.withField(field.getKey(), field.getValue());
    }
    return codec;
  }

  /** Stores any record of a sealed interface, tagged with the record's simple name. */
  static <T> Codec<T> ofSealed(Class<T> type) {
    return new SealedCodec<>(type, List.of(), Derivation.root(type));
  }

  /** Like {@link #ofSealed(Class)}, with codecs for members that need fields or defaults set. */
  static <T> Codec<T> ofSealed(Class<T> type, RecordCodec<?>... members) {
    return new SealedCodec<>(type, List.of(members), Derivation.root(type));
  }
}
