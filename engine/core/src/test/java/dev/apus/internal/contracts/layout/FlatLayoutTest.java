package dev.apus.internal.contracts.layout;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FlatLayoutTest {
  private record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

  private record Point(int x, Long y) {}

  private record Mixed(
      Primitives primitives,
      Optional<Point> optional,
      @Nullable Point nullable,
      DayOfWeek day,
      Instant instant,
      Duration duration,
      LocalDate date) {}

  private record Named(String name) {}

  private enum Alike {
    AaAa,
    BBBB
  }

  private record OfAlike(Alike alike) {}

  private record Visit(DayOfWeek day, double hours) {}

  @Test
  void aValueComesBackAsItWasAndLeavesNothingOfTheLastOne() {
    FlatLayout layout = layoutOf(Codec.ofRecord(Mixed.class));
    Random random = new Random(1);
    long[] used = new long[3 + layout.words];
    for (int i = 0; i < 1000; i++) {
      Mixed value = any(random);
      long[] fresh = new long[used.length];
      assertThat(layout.pack(value, used, 3)).isTrue();
      layout.pack(value, fresh, 3);
      assertThat(used).isEqualTo(fresh);
      assertThat(layout.unpack(used, 3)).isEqualTo(value);
    }
  }

  @Test
  void whatACodecRefusesIsNotPacked() {
    FlatLayout layout = layoutOf(Codec.ofRecord(Point.class));
    assertThat(layout.pack(new Point(1, null), new long[2], 0)).isFalse();
  }

  @Test
  void valuesThatDifferInSizeOrThatOnlyTheirCodecKnowsHaveNone() {
    assertThat(
            List.of(
                Codec.STRING,
                Codec.listOf(Codec.LONG),
                Codec.ofRecord(Named.class),
                Codec.ofRecord(OfAlike.class),
                Codec.LONG.as(Duration::ofMillis, Duration::toMillis)))
        .allMatch(codec -> FlatLayout.of(codec) == null);
  }

  @Test
  void codecsOfOneTypeShareOne() {
    assertThat(FlatLayout.of(Codec.ofRecord(Point.class)))
        .isSameAs(layoutOf(Codec.ofRecord(Point.class)));
  }

  /** Ledgers hold digests of them. */
  @Test
  void aChangeToOneWordIsNotUndoneByAPowerOfTwoInTheNext() {
    long original = Digester.fold(new long[] {5, 1L << 40}, 0, 2);
    for (int bit = 0; bit < Long.SIZE; bit++) {
      long[] changed = {6, (1L << 40) - (1L << bit)};
      assertThat(Digester.fold(changed, 0, 2)).as("bit %d", bit).isNotEqualTo(original);
    }
  }

  @Test
  void wordsAndTheirDigestNeverChange() {
    long[] words = new long[2];
    layoutOf(Codec.ofRecord(Visit.class)).pack(new Visit(DayOfWeek.MONDAY, 1.5), words, 0);
    assertThat(words).containsExactly("MONDAY".hashCode(), 0x3FF8000000000000L);
    assertThat(Digester.mix(7, layoutOf(Codec.ofRecord(Visit.class)).sumOfRows(words, 0, 1, -1)))
        .isEqualTo(-5465024253016278940L);
  }

  private static FlatLayout layoutOf(Codec<?> codec) {
    return requireNonNull(FlatLayout.of(codec));
  }

  private static Mixed any(Random random) {
    double[] odd = {Double.NaN, -0.0, Double.NEGATIVE_INFINITY, random.nextGaussian()};
    long bits = random.nextLong();
    double real = odd[random.nextInt(odd.length)];
    Point point = new Point((int) bits, bits);
    return new Mixed(
        new Primitives(
            bits < 0, (byte) bits, (short) bits, (char) bits, (int) bits, bits, (float) real, real),
        random.nextBoolean() ? Optional.of(point) : Optional.empty(),
        random.nextBoolean() ? point : null,
        DayOfWeek.of(1 + random.nextInt(7)),
        Instant.ofEpochSecond((int) bits, random.nextInt(1_000_000_000)),
        Duration.ofNanos(bits),
        LocalDate.ofEpochDay((short) bits));
  }
}
