package dev.apus.internal.contracts.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The bytes of values sort as the values do, and stay as they are. */
class SortKeysTest {
  private record Pair(String name, Optional<Long> number) {}

  private final Random random = new Random(1);

  @Test
  void numbers() {
    check(() -> random.nextLong() >> random.nextInt(64));
    check(
        () ->
            List.of(
                    Double.NaN,
                    -0.0,
                    0.0,
                    Double.NEGATIVE_INFINITY,
                    random.nextGaussian(),
                    Double.longBitsToDouble(random.nextLong()))
                .get(random.nextInt(6)));
    check(() -> BigDecimal.valueOf(random.nextInt(2001) - 1000, random.nextInt(7) - 3));
    check(() -> BigInteger.valueOf(random.nextInt(2001) - 1000).shiftLeft(random.nextInt(80)));
  }

  @Test
  void textsTimesAndIds() {
    check(this::text);
    check(() -> Instant.ofEpochSecond(random.nextInt(5) - 2, random.nextInt(3) * 400_000_000L));
    check(() -> Duration.ofMillis(random.nextInt(6000) - 3000));
    check(() -> LocalDate.ofEpochDay(random.nextInt(2000) - 1000));
    check(
        () ->
            LocalDateTime.ofEpochSecond(random.nextInt(9) - 4, random.nextInt(2), ZoneOffset.UTC));
    check(() -> new UUID(random.nextInt(3) - 1, random.nextLong()));
  }

  @Test
  void recordsGoByTheirPartsAndWhatIsAbsentIsLeast() {
    check(
        () ->
            new Pair(
                text(),
                random.nextBoolean() ? Optional.empty() : Optional.of(random.nextLong(-2, 3))),
        Comparator.comparing(Pair::name).thenComparing(pair -> pair.number.orElse(Long.MIN_VALUE)));
    check(
        () -> random.longs(random.nextInt(3), -1, 3).mapToObj(n -> n == 2 ? null : n).toList(),
        (a, b) -> Arrays.compare(a.toArray(Long[]::new), b.toArray(Long[]::new)));
  }

  @Test
  void theFormatIsFixed() {
    List<Object> values =
        List.of(-300L, 0, "a\u0100", 1.5, new BigDecimal("-2.50"), LocalDate.of(1970, 1, 3), true);
    assertThat(HexFormat.of().formatHex(bytesOf(values, false)))
        .isEqualTo(
            "01"
                + "01017dfed4"
                + "010180"
                + "010162ff010000"
                + "0101bff8000000000000"
                + "010100fe7efefeccc9ff"
                + "01018102"
                + "010101"
                + "00");
  }

  @Test
  void anEnumsPlaceAmongItsConstantsIsNeverStored() {
    assertThatThrownBy(() -> bytesOf(Optional.of(TimeUnit.DAYS), false))
        .hasMessageContaining("give each constant a number");
    Codec<TimeUnit> units = Codec.ofEnum(TimeUnit.class);
    Encoder out = new Encoder();
    SortKeys.writeDistinct(TimeUnit.DAYS, units, out);
    assertThat(out.toByteArray()).isEqualTo(units.toBytes(TimeUnit.DAYS));
  }

  private String text() {
    String units = "\0a\u00fd\u00fe\u00ff\ud83d\uffff";
    return random
        .ints(random.nextInt(4), 0, units.length())
        .mapToObj(i -> units.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private static <T extends Comparable<? super T>> void check(Supplier<T> values) {
    check(values, Comparator.naturalOrder());
  }

  private static <T> void check(Supplier<T> values, Comparator<T> order) {
    for (int i = 0; i < 5000; i++) {
      T a = values.get();
      T b = values.get();
      int expected = Integer.signum(order.compare(a, b));
      assertThat(Integer.signum(Arrays.compareUnsigned(bytesOf(a, false), bytesOf(b, false))))
          .as("%s and %s", a, b)
          .isEqualTo(expected);
      assertThat(Integer.signum(Arrays.compareUnsigned(bytesOf(a, true), bytesOf(b, true))))
          .as("%s and %s, descending", a, b)
          .isEqualTo(-expected);
    }
  }

  private static byte[] bytesOf(Object value, boolean isDescending) {
    Encoder out = new Encoder();
    SortKeys.write(value, isDescending, out);
    return out.toByteArray();
  }
}
