package dev.apus.internal.contracts.state;

import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as bytes that sort as the values do, so that map state keeps them in their natural
 * order. No value's bytes are the beginning of another's, so they can be joined and inverted. They
 * are stored, so this is a stored format. That is why an enum has no order here: its constants may
 * be reordered.
 */
public final class SortKeys {
  private static final int FORMAT = 1;

  public static final Codec<byte[]> CODEC = new Raw(Schema.opaque("sort-key-" + FORMAT));

  /** Unlike {@link Codec#BYTES} it writes no length, which would come first in the order. */
  private record Raw(Schema schema) implements Codec<byte[]> {
    @Override
    public void encode(byte[] key, Encoder out) {
      out.writeRaw(key, 0, key.length);
    }

    @Override
    public byte[] decode(Decoder in) {
      return in.readRaw(in.remaining());
    }
  }

  private static final int END = 0;
  private static final int MORE = 1;
  private static final int WIDE_CHAR = 0xFF;

  /** The first byte of zero. That of another whole number is as far from it as it has bytes. */
  private static final int ZERO = 0x80;

  private static final ClassValue<List<Method>> ACCESSORS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          List<Method> accessors =
              Stream.of(type.getRecordComponents()).map(RecordComponent::getAccessor).toList();
          accessors.forEach(accessor -> accessor.setAccessible(true));
          return accessors;
        }
      };

  private SortKeys() {}

  /** For keys that end in a value's bytes, which a change of its type must then leave alone. */
  public static Codec<byte[]> codecEndingIn(Codec<?> values) {
    return new Raw(KeyValue.codec(CODEC, values).schema());
  }

  /**
   * Appends a value to sort by.
   *
   * @throws ApusException if its type has no order that is known here
   */
  public static void write(@Nullable Object value, boolean isDescending, Encoder out) {
    int start = out.size();
    if (!writeNullable(value, out)) {
      throw new ApusException(
          ("Rows cannot be sorted by %s. Sort by a number, text, a boolean, a time, a UUID, or an Optional, a List or a record of"
                  + " those. For an enum, give each constant a number that stays the same when others are added.")
              .formatted(value));
    }
    byte[] bytes = out.array();
    for (int i = start; isDescending && i < out.size(); i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  /**
   * Appends a value such that those with other encodings get other bytes, as 2.5 and 2.50 must.
   * Those without a known order go by their encoding. Nothing may follow it.
   */
  public static <T> void writeDistinct(T value, Codec<T> codec, Encoder out) {
    int start = out.size();
    if (!writeValue(value, out)) {
      out.truncate(start);
    }
    if (!(value instanceof Long || value instanceof Integer || value instanceof String)) {
      codec.encode(value, out);
    }
  }

  /** What is absent comes first. */
  private static boolean writeNullable(@Nullable Object value, Encoder out) {
    out.writeByte(value == null ? END : MORE);
    return value == null || writeValue(value, out);
  }

  private static boolean writeValue(Object value, Encoder out) {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      writeNumber(((Number) value).longValue(), out);
    } else if (value instanceof String || value instanceof Character) {
      writeText(value.toString(), out);
    } else if (value instanceof Double || value instanceof Float) {
      long bits = Double.doubleToLongBits(((Number) value).doubleValue());
      out.writeFixedLong(bits ^ (bits >> 63 | Long.MIN_VALUE));
    } else if (value instanceof BigDecimal number) {
      writeDecimal(number, out);
    } else if (value instanceof BigInteger number) {
      writeDecimal(new BigDecimal(number), out);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof UUID id) {
      writePair(id.getMostSignificantBits(), id.getLeastSignificantBits(), out);
    } else {
      return writeTime(value, out) || writeParts(value, out);
    }
    return true;
  }

  private static boolean writeTime(Object value, Encoder out) {
    if (value instanceof Instant time) {
      writePair(time.getEpochSecond(), time.getNano(), out);
    } else if (value instanceof Duration length) {
      writePair(length.getSeconds(), length.getNano(), out);
    } else if (value instanceof LocalDate date) {
      writeNumber(date.toEpochDay(), out);
    } else if (value instanceof LocalTime time) {
      writeNumber(time.toNanoOfDay(), out);
    } else if (value instanceof LocalDateTime time) {
      return writeTime(time.toInstant(ZoneOffset.UTC), out);
    } else if (value instanceof OffsetDateTime time) {
      writePair(time.toEpochSecond(), time.getNano(), out);
    } else if (value instanceof ZonedDateTime time) {
      writePair(time.toEpochSecond(), time.getNano(), out);
    } else {
      return false;
    }
    return true;
  }

  private static boolean writeParts(Object value, Encoder out) {
    if (value instanceof Optional<?> optional) {
      return writeNullable(optional.orElse(null), out);
    }
    if (value instanceof List<?> list) {
      for (Object element : list) {
        out.writeByte(MORE);
        if (!writeNullable(element, out)) {
          return false;
        }
      }
      out.writeByte(END);
      return true;
    }
    return value instanceof Record
        && ACCESSORS.get(value.getClass()).stream()
            .allMatch(accessor -> writeNullable(componentOf(value, accessor), out));
  }

  private static @Nullable Object componentOf(Object record, Method accessor) {
    try {
      return accessor.invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new ApusException("Cannot read " + accessor + ": " + e.getCause(), e);
    }
  }

  private static void writePair(long first, long second, Encoder out) {
    writeNumber(first, out);
    writeNumber(second, out);
  }

  public static void writeNumber(long number, Encoder out) {
    int length = Long.BYTES - Long.numberOfLeadingZeros(number ^ number >> 63) / Byte.SIZE;
    out.writeByte(number < 0 ? ZERO - 1 - length : ZERO + length);
    for (int shift = (length - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.writeByte((int) (number >> shift));
    }
  }

  /** By UTF-16 units, as {@link String#compareTo} goes. */
  private static void writeText(String text, Encoder out) {
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit + 1 < WIDE_CHAR) {
        out.writeByte(unit + 1);
      } else {
        out.writeByte(WIDE_CHAR);
        out.writeByte(unit >> Byte.SIZE);
        out.writeByte(unit);
      }
    }
    out.writeByte(END);
  }

  /** Its sign, the place of its first digit, and its digits. */
  private static void writeDecimal(BigDecimal number, Encoder out) {
    out.writeByte(number.signum() + 1);
    if (number.signum() != 0) {
      BigDecimal size = number.abs().stripTrailingZeros();
      write((long) size.precision() - size.scale(), number.signum() < 0, out);
      write(size.unscaledValue().toString(), number.signum() < 0, out);
    }
  }
}
