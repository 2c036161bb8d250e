package dev.apus.internal.contracts.layout;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ValueHasherTest {
  private sealed interface Member {}

  private record First(String text) implements Member {}

  private record Second(Inner inner) implements Member {}

  private record Inner(String text, double number) {}

  private record Outer(
      @Nullable Inner first, Optional<Inner> second, DayOfWeek day, Instant time) {}

  private record Listed(List<String> texts) {}

  private static final String LONG = "é".repeat(500);
  private static final Inner ONE = new Inner("a", 1);

  private final ValueHasher hasher = requireNonNull(ValueHasher.of(Codec.ofRecord(Outer.class)));

  @Test
  void everyPartCountsAndSoDoesTheOrder() {
    assertThat(
            Stream.of(
                hashOf(outer(ONE, null)),
                hashOf(outer(null, ONE)),
                hashOf(outer(ONE, ONE)),
                hashOf(outer(new Inner("a", -1), new Inner("a", -1))),
                hashOf(outer(new Inner("b", 1), null)),
                hashOf(outer(new Inner("", 1), null)),
                hashOf(outer(new Inner("\0", 1), null)),
                hashOf(outer(new Inner(LONG + "a" + LONG, 1), null)),
                hashOf(outer(new Inner(LONG + "b" + LONG, 1), null)),
                hashOf(new Outer(ONE, Optional.empty(), DayOfWeek.FRIDAY, Instant.EPOCH)),
                hashOf(new Outer(ONE, Optional.empty(), DayOfWeek.MONDAY, Instant.MAX)),
                hashOf(outer(ONE, null), outer(null, ONE)),
                hashOf(outer(null, ONE), outer(ONE, null))))
        .doesNotHaveDuplicates();
  }

  @Test
  void hashesNeverChangeSinceLedgersHoldThem() {
    assertThat(hashOf(outer(ONE, new Inner(LONG, -0.5)), outer(null, null)))
        .isEqualTo(5962759695351589545L);
  }

  @Test
  void aValueThatCannotBeEncodedLeavesTheHashAsItWas() {
    long before = hashOf(outer(ONE, null));
    assertThat(hasher.add(outer(ONE, new Inner(null, 1)))).isFalse();
    assertThat(hasher.hash()).isEqualTo(before);

    ValueHasher measurer = ValueCheck.of(Codec.ofRecord(Outer.class)).newMeasurer();
    assertThat(measurer.add(outer(new Inner(null, 1), null))).isFalse();
  }

  @Test
  void aNullCheckPassesJustWhatCanBeHashed() {
    Predicate<Object> check = ValueCheck.of(Codec.ofRecord(Outer.class))::isEncodable;
    Inner spoilt = new Inner(null, 1);
    List<Outer> sound = List.of(outer(ONE, ONE), outer(null, null));
    List<Outer> unsound =
        List.of(
            outer(spoilt, null),
            outer(null, spoilt),
            new Outer(ONE, null, DayOfWeek.MONDAY, Instant.EPOCH),
            new Outer(ONE, Optional.empty(), null, Instant.EPOCH),
            new Outer(ONE, Optional.empty(), DayOfWeek.MONDAY, null));
    assertThat(sound).allMatch(check).allMatch(hasher::add);
    assertThat(unsound).noneMatch(check).noneMatch(hasher::add);
  }

  @Test
  void aNullCheckTakesEachMemberOfASealedInterfaceAsItsOwnKind() {
    ValueCheck check = ValueCheck.of(Codec.of(Member.class));
    ValueHasher measurer = check.newMeasurer();
    assertThat(List.<Object>of(new First("abc"), new Second(new Inner("de", 1))))
        .allMatch(check::isEncodable)
        .allMatch(measurer::add);
    assertThat(measurer.textLength()).isEqualTo(5);
    assertThat(List.<Object>of(new First(null), new Second(new Inner(null, 1)), ONE))
        .noneMatch(check::isEncodable)
        .noneMatch(measurer::add);
  }

  @Test
  void whatOnlyItsCodecCanTakeApartHasNoHasher() {
    assertThat(ValueHasher.of(Codec.ofRecord(Listed.class))).isNull();
    assertThat(ValueHasher.of(Codec.STRING.as(StringBuilder::new, StringBuilder::toString)))
        .isNull();
  }

  private static Outer outer(@Nullable Inner first, @Nullable Inner second) {
    return new Outer(first, Optional.ofNullable(second), DayOfWeek.MONDAY, Instant.EPOCH);
  }

  private long hashOf(Outer... values) {
    hasher.reset();
    assertThat(values).allMatch(hasher::add);
    return hasher.hash();
  }
}
