package dev.apus.codec;

import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.contracts.shape.Shape.Scalar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The codecs behind the constants of {@link Codec}.
 *
 * <p>Initialising any codec class initialises {@code Codec}, and so this class. If a thread could
 * enter that cycle elsewhere, it might see null constants or deadlock. So only {@code Codec} refers
 * to this class, and this class uses no codec classes but its own private ones.
 */
final class Constants {
  // The usual keys and aggregates have classes of their own, which saves a virtual call per value.
  static final Codec<Integer> INT =
      new ScalarCodec<>(Scalar.INT) {
        @Override
        public void encode(Integer value, Encoder out) {
          out.writeInt(Nulls.refuse(value, "An int"));
        }

        @Override
        public Integer decode(Decoder in) {
          return in.readInt();
        }
      };

  static final Codec<Long> LONG =
      new ScalarCodec<>(Scalar.LONG) {
        @Override
        public void encode(Long value, Encoder out) {
          out.writeLong(Nulls.refuse(value, "A long"));
        }

        @Override
        public Long decode(Decoder in) {
          return in.readLong();
        }
      };

  static final Codec<Double> DOUBLE =
      new ScalarCodec<>(Scalar.DOUBLE) {
        @Override
        public void encode(Double value, Encoder out) {
          out.writeDouble(Nulls.refuse(value, "A double"));
        }

        @Override
        public Double decode(Decoder in) {
          return in.readDouble();
        }
      };

  static final Codec<String> STRING =
      new ScalarCodec<>(Scalar.STRING) {
        @Override
        public void encode(String value, Encoder out) {
          out.writeString(Nulls.refuse(value, "A string"));
        }

        @Override
        public String decode(Decoder in) {
          return in.readString();
        }
      };

  static final Codec<Boolean> BOOLEAN =
      scalar(Scalar.BOOLEAN, Encoder::writeBoolean, Decoder::readBoolean);
  static final Codec<Byte> BYTE =
      scalar(Scalar.BYTE, (out, value) -> out.writeByte(value), in -> (byte) in.readByte());
  static final Codec<Short> SHORT =
      scalar(Scalar.SHORT, (out, value) -> out.writeInt(value), Decoder::readShort);
  static final Codec<Character> CHAR =
      scalar(Scalar.CHAR, (out, value) -> out.writeCount(value), Decoder::readChar);
  static final Codec<Float> FLOAT = scalar(Scalar.FLOAT, Encoder::writeFloat, Decoder::readFloat);

  static final Codec<Instant> INSTANT =
      scalar(Scalar.INSTANT, Constants::writeInstant, Constants::readInstant);
  static final Codec<Duration> DURATION =
      scalar(Scalar.DURATION, Constants::writeDuration, Constants::readDuration);
  static final Codec<LocalDate> LOCAL_DATE =
      scalar(Scalar.LOCAL_DATE, Constants::writeDate, Constants::readDate);
  static final Codec<LocalTime> LOCAL_TIME =
      scalar(Scalar.LOCAL_TIME, Constants::writeTime, Constants::readTime);
  static final Codec<LocalDateTime> LOCAL_DATE_TIME =
      scalar(Scalar.LOCAL_DATE_TIME, Constants::writeDateTime, Constants::readDateTime);
  static final Codec<OffsetDateTime> OFFSET_DATE_TIME =
      scalar(Scalar.OFFSET_DATE_TIME, Constants::writeOffsetTime, Constants::readOffsetTime);
  static final Codec<ZonedDateTime> ZONED_DATE_TIME =
      scalar(Scalar.ZONED_DATE_TIME, Constants::writeZonedTime, Constants::readZonedTime);

  static final Codec<UUID> UUID = scalar(Scalar.UUID, Constants::writeUuid, Constants::readUuid);
  static final Codec<BigInteger> BIG_INTEGER =
      scalar(Scalar.BIG_INTEGER, Constants::writeBigInteger, Constants::readBigInteger);
  static final Codec<BigDecimal> BIG_DECIMAL =
      scalar(Scalar.BIG_DECIMAL, Constants::writeBigDecimal, Constants::readBigDecimal);

  static final Codec<byte[]> BYTES =
      new PrimitiveArrayCodec<>(
          new ShapeSchema(Scalar.BYTES), Encoder::writeBytes, Decoder::readBytes, byte[]::clone);
  static final Codec<int[]> INTS =
      new PrimitiveArrayCodec<>(
          new ShapeSchema(new Shape.ListOf(Scalar.INT)),
          Constants::writeInts,
          Constants::readInts,
          int[]::clone);
  static final Codec<long[]> LONGS =
      new PrimitiveArrayCodec<>(
          new ShapeSchema(new Shape.ListOf(Scalar.LONG)),
          Constants::writeLongs,
          Constants::readLongs,
          long[]::clone);
  static final Codec<double[]> DOUBLES =
      new PrimitiveArrayCodec<>(
          new ShapeSchema(new Shape.ListOf(Scalar.DOUBLE)),
          Constants::writeDoubles,
          Constants::readDoubles,
          double[]::clone);

  private Constants() {}

  private static void writeInstant(Encoder out, Instant value) {
    out.writeLong(value.getEpochSecond());
    out.writeCount(value.getNano());
  }

  private static Instant readInstant(Decoder in) {
    return Instant.ofEpochSecond(in.readLong(), in.readNanos());
  }

  private static void writeDuration(Encoder out, Duration value) {
    out.writeLong(value.getSeconds());
    out.writeCount(value.getNano());
  }

  private static Duration readDuration(Decoder in) {
    return Duration.ofSeconds(in.readLong(), in.readNanos());
  }

  private static void writeDate(Encoder out, LocalDate value) {
    out.writeLong(value.toEpochDay());
  }

  private static LocalDate readDate(Decoder in) {
    return LocalDate.ofEpochDay(in.readLong());
  }

  @SuppressWarnings("JavaLocalTimeGetNano") // The seconds are in toSecondOfDay.
  private static void writeTime(Encoder out, LocalTime value) {
    out.writeCount(value.toSecondOfDay());
    out.writeCount(value.getNano());
  }

  private static LocalTime readTime(Decoder in) {
    return LocalTime.ofSecondOfDay(in.readCount()).withNano(in.readNanos());
  }

  private static void writeDateTime(Encoder out, LocalDateTime value) {
    writeDate(out, value.toLocalDate());
    writeTime(out, value.toLocalTime());
  }

  private static LocalDateTime readDateTime(Decoder in) {
    return LocalDateTime.of(readDate(in), readTime(in));
  }

  private static void writeOffsetTime(Encoder out, OffsetDateTime value) {
    writeDateTime(out, value.toLocalDateTime());
    out.writeInt(value.getOffset().getTotalSeconds());
  }

  private static OffsetDateTime readOffsetTime(Decoder in) {
    return OffsetDateTime.of(readDateTime(in), ZoneOffset.ofTotalSeconds(in.readInt()));
  }

  private static void writeZonedTime(Encoder out, ZonedDateTime value) {
    writeOffsetTime(out, value.toOffsetDateTime());
    out.writeString(value.getZone().getId());
  }

  /** Keeps the instant, should the zone's rules have changed since the value was written. */
  private static ZonedDateTime readZonedTime(Decoder in) {
    return readOffsetTime(in).atZoneSameInstant(ZoneId.of(in.readString()));
  }

  private static void writeUuid(Encoder out, UUID value) {
    out.writeFixedLong(value.getMostSignificantBits());
    out.writeFixedLong(value.getLeastSignificantBits());
  }

  private static UUID readUuid(Decoder in) {
    return new UUID(in.readFixedLong(), in.readFixedLong());
  }

  private static void writeBigInteger(Encoder out, BigInteger value) {
    out.writeBytes(value.toByteArray());
  }

  private static BigInteger readBigInteger(Decoder in) {
    return new BigInteger(in.readBytes());
  }

  private static void writeBigDecimal(Encoder out, BigDecimal value) {
    writeBigInteger(out, value.unscaledValue());
    out.writeInt(value.scale());
  }

  private static BigDecimal readBigDecimal(Decoder in) {
    return new BigDecimal(readBigInteger(in), in.readInt());
  }

  private static void writeInts(Encoder out, int[] values) {
    out.writeCount(values.length);
    for (int value : values) {
      out.writeInt(value);
    }
  }

  private static int[] readInts(Decoder in) {
    int[] values = new int[in.readElementCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readInt();
    }
    return values;
  }

  private static void writeLongs(Encoder out, long[] values) {
    out.writeCount(values.length);
    for (long value : values) {
      out.writeLong(value);
    }
  }

  private static long[] readLongs(Decoder in) {
    long[] values = new long[in.readElementCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readLong();
    }
    return values;
  }

  private static void writeDoubles(Encoder out, double[] values) {
    out.writeCount(values.length);
    for (double value : values) {
      out.writeDouble(value);
    }
  }

  private static double[] readDoubles(Decoder in) {
    double[] values = new double[in.readElementCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readDouble();
    }
    return values;
  }

  private static <T> Codec<T> scalar(
      Scalar shape, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
    String what = "A value of type " + shape;
    return new ScalarCodec<>(shape) {
      @Override
      public void encode(T value, Encoder out) {
        writer.accept(out, Nulls.refuse(value, what));
      }

      @Override
      public T decode(Decoder in) {
        try {
          return reader.apply(in);
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
          throw in.damaged("not a valid " + shape + " (" + e.getMessage() + ")");
        }
      }
    };
  }

  private abstract static class ScalarCodec<T> implements Codec<T> {
    private final Scalar shape;

    ScalarCodec(Scalar shape) {
      this.shape = shape;
    }

    @Override
    public final Schema schema() {
      return new ShapeSchema(shape);
    }

    @Override
    public final boolean isImmutable() {
      return true;
    }

    @Override
    public final T copy(T value) {
      return value;
    }
  }

  private record PrimitiveArrayCodec<A>(
      Schema schema,
      BiConsumer<Encoder, A> writer,
      Function<Decoder, A> reader,
      UnaryOperator<A> copier)
      implements Codec<A> {
    @Override
    public void encode(A array, Encoder out) {
      writer.accept(out, Nulls.refuse(array, "An array"));
    }

    @Override
    public A decode(Decoder in) {
      return reader.apply(in);
    }

    @Override
    public A copy(A array) {
      return copier.apply(Nulls.refuse(array, "An array"));
    }
  }
}
