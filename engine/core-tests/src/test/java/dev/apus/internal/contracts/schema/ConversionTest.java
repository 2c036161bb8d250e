package dev.apus.internal.contracts.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Samples;
import dev.apus.codec.Samples.Everything;
import dev.apus.codec.Samples.Meter;
import dev.apus.codec.Samples.Point;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ConversionTest {
  private static final Function<Everything, Everything> SAME =
      Conversion.between(
          Samples.EVERYTHING, Codec.ofRecord(Everything.class).withField("point", Samples.POINT));

  record Total(long total) {}

  @Test
  void fieldsAreMatchedDroppedAndFilledIn() {
    record Wider(Long total, Optional<String> unit, @Nullable String site, int scale) {}
    Function<Meter, Wider> convert =
        Conversion.between(
            Codec.ofRecord(Meter.class), Codec.ofRecord(Wider.class).withDefault("scale", 3));
    assertThat(convert.apply(new Meter("m1", 12)))
        .isEqualTo(new Wider(12L, Optional.empty(), null, 3));
  }

  @Test
  void nestedRecordsAndCollectionsAreConvertedToo() {
    record From(Meter main, @Nullable Meter spare, List<Meter> all, @Nullable String note) {}
    record To(Total main, @Nullable Total spare, List<Total> all, Optional<String> note) {}
    Meter meter = new Meter("m1", 12);
    Total total = new Total(12);
    Function<From, To> convert = between(From.class, To.class);
    assertThat(convert.apply(new From(meter, null, List.of(meter), null)))
        .isEqualTo(new To(total, null, List.of(total), Optional.empty()));
    assertThat(convert.apply(new From(meter, meter, List.of(), "n")))
        .isEqualTo(new To(total, total, List.of(), Optional.of("n")));
  }

  @Test
  void resultsShareNothingMutable() {
    record From(List<String> tags) {}
    record To(List<String> tags, List<String> notes) {}
    Function<From, To> convert =
        Conversion.between(
            Codec.ofRecord(From.class), Codec.ofRecord(To.class).withDefault("notes", List.of()));
    From from = new From(List.of("a"));
    To first = convert.apply(from);
    first.tags().add("b");
    first.notes().add("c");
    assertThat(convert.apply(from)).isEqualTo(new To(List.of("a"), List.of()));
  }

  @Test
  void typesOtherThanRecordsConvertByTheirSchemas() {
    assertThat(Conversion.between(Codec.LONGS, Codec.listOf(Codec.LONG)).apply(new long[] {1, 2}))
        .containsExactly(1L, 2L);
    assertThat(
            Conversion.between(Samples.POINT, Samples.POINT.as(Point::x, x -> new Point(x, 0)))
                .apply(new Point(1, 2)))
        .isEqualTo(1);
  }

  @Property(seed = "1", tries = 100)
  void convertingToTheSameTypeChangesNothing(@ForAll Random random) {
    Everything value = Samples.everything(random);
    assertThat(SAME.apply(value)).isEqualTo(value);
  }

  @Test
  void aMissingOrRetypedFieldIsRefusedAtOnce() {
    record Text(String total) {}
    assertThatThrownBy(() -> between(Total.class, Meter.class))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("Meter.id (string) is missing");
    assertThatThrownBy(() -> between(Total.class, Text.class))
        .isInstanceOf(CodecException.class)
        .hasMessage("Text.total cannot change from long to string");
  }

  @Test
  void nullIsRefusedByName() {
    record Id(String id) {}
    assertThatThrownBy(() -> between(Meter.class, Id.class).apply(new Meter(null, 1)))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("Meter.id is null");
  }

  private static <A extends Record, B extends Record> Function<A, B> between(
      Class<A> from, Class<B> to) {
    return Conversion.between(Codec.ofRecord(from), Codec.ofRecord(to));
  }
}
