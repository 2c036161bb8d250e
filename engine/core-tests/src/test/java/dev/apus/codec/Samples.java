package dev.apus.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Types for the tests of codecs, among them one record that uses every kind of schema. */
public final class Samples {
  public enum Colour {
    RED,
    BLUE
  }

  public sealed interface Figure {}

  public record Circle(double radius) implements Figure {}

  public record Dot() implements Figure {}

  public record Meter(String id, long total) {}

  /** Stored by {@link #POINT}, as a user's own type would be. */
  public record Point(int x, int y) {}

  public record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

  public record Times(
      Instant instant,
      Duration duration,
      LocalDate date,
      LocalTime time,
      LocalDateTime local,
      OffsetDateTime offset,
      ZonedDateTime zoned) {}

  public record Everything(
      Primitives primitives,
      Times times,
      String text,
      UUID id,
      BigInteger integer,
      BigDecimal decimal,
      Colour colour,
      List<Figure> figures,
      Set<String> tags,
      Map<Integer, List<Dot>> dots,
      Optional<Meter> meter,
      @Nullable Long limit,
      Point point) {}

  public static final Codec<Point> POINT =
      new Codec<>() {
        @Override
        public void encode(Point value, Encoder out) {
          out.writeInt(value.x());
          out.writeInt(value.y());
        }

        @Override
        public Point decode(Decoder in) {
          return new Point(in.readInt(), in.readInt());
        }

        @Override
        public Schema schema() {
          return Schema.opaque("point");
        }
      };

  public static final Codec<Everything> EVERYTHING =
      Codec.ofRecord(Everything.class).withField("point", POINT);

  private Samples() {}

  public static Everything everything(Random random) {
    return new Everything(
        primitives(random),
        times(random),
        text(random),
        new UUID(random.nextLong(), random.nextLong()),
        new BigInteger(random.nextInt(200), random).negate(),
        BigDecimal.valueOf(random.nextLong(), random.nextInt()),
        random.nextBoolean() ? Colour.RED : Colour.BLUE,
        some(random, () -> random.nextBoolean() ? new Dot() : new Circle(random.nextDouble())),
        Set.copyOf(some(random, () -> text(random))),
        some(random, random::nextInt).stream()
            .distinct()
            .collect(Collectors.toMap(key -> key, key -> some(random, Dot::new))),
        Optional.of(new Meter(text(random), random.nextLong())).filter(m -> random.nextBoolean()),
        random.nextBoolean() ? null : Long.valueOf(random.nextLong()),
        new Point(random.nextInt(), random.nextInt()));
  }

  /** Returns the bytes with a few of them changed, often to make a number run on. */
  public static byte[] damage(byte[] bytes, Random random) {
    byte[] damaged = bytes.clone();
    for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
      damaged[random.nextInt(damaged.length)] =
          (byte) (random.nextBoolean() ? 0xFF : random.nextInt());
    }
    return damaged;
  }

  private static Primitives primitives(Random random) {
    long bits = random.nextLong() >> random.nextInt(64);
    return new Primitives(
        bits < 0,
        (byte) bits,
        (short) bits,
        (char) bits,
        (int) bits,
        bits,
        Float.intBitsToFloat((int) bits),
        Double.longBitsToDouble(bits));
  }

  private static Times times(Random random) {
    Instant instant = Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
    ZonedDateTime zoned =
        instant.atZone(ZoneId.of(random.nextBoolean() ? "Europe/Oslo" : "-03:30"));
    return new Times(
        instant,
        Duration.ofNanos(random.nextLong()),
        zoned.toLocalDate(),
        zoned.toLocalTime(),
        zoned.toLocalDateTime(),
        zoned.toOffsetDateTime(),
        zoned);
  }

  private static String text(Random random) {
    return String.join(
        "", some(random, () -> Character.toString(random.nextInt(1 << random.nextInt(21)))));
  }

  private static <T> List<T> some(Random random, Supplier<T> element) {
    return Stream.generate(element).limit(random.nextInt(5)).toList();
  }
}
