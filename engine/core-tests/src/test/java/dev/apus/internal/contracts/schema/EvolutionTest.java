package dev.apus.internal.contracts.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Samples;
import dev.apus.codec.Samples.Colour;
import dev.apus.codec.Samples.Dot;
import dev.apus.codec.Samples.Everything;
import dev.apus.codec.Samples.Figure;
import dev.apus.codec.Samples.Meter;
import dev.apus.codec.Samples.Point;
import dev.apus.codec.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EvolutionTest {
  private static final Codec<Meter> METERS = Codec.ofRecord(Meter.class);
  private static final Meter METER = new Meter("m1", 12);

  record WithUnit(String id, long total, String unit) {}

  record Total(long total) {}

  record Remnant(Point point, Set<String> tags, Optional<Total> meter) {}

  enum MoreColours {
    GREEN,
    BLUE,
    RED
  }

  sealed interface MoreFigures {
    record Square(double side) implements MoreFigures {}

    record Circle(Optional<String> label, double radius) implements MoreFigures {}

    record Dot() implements MoreFigures {}
  }

  @Test
  void aNewFieldTakesItsDefault() {
    Codec<WithUnit> current = Codec.ofRecord(WithUnit.class).withDefault("unit", "kWh");
    WithUnit restored = evolve(METERS, METER, current);

    byte[] updated =
        current.toBytes(new WithUnit(restored.id(), restored.total() + 3, restored.unit()));
    assertThat(current.fromBytes(updated)).isEqualTo(new WithUnit("m1", 15, "kWh"));
  }

  @Test
  void newOptionalFieldsAreAbsentUnlessTheyHaveADefault() {
    record Wider(Optional<String> unit, String id, @Nullable Long limit, @Nullable String site) {}
    assertThat(evolve(METERS, METER, Codec.ofRecord(Wider.class).withDefault("site", "here")))
        .isEqualTo(new Wider(Optional.empty(), "m1", null, "here"));
  }

  @Test
  void fieldsAreMatchedByNameAndNotByPosition() {
    record Before(int x, int y) {}
    record After(int y, int x) {}
    assertThat(evolve(Codec.ofRecord(Before.class), new Before(1, 2), Codec.ofRecord(After.class)))
        .isEqualTo(new After(2, 1));
    assertThat(sameBytes(Codec.ofRecord(Before.class), Codec.ofRecord(After.class))).isFalse();
  }

  @Test
  void aRecordMayLoseAllItsFieldsOrGainItsFirst() {
    assertThat(evolve(METERS, METER, Codec.ofRecord(Dot.class))).isEqualTo(new Dot());
    assertThat(
            evolve(
                Codec.ofRecord(Dot.class),
                new Dot(),
                Codec.ofRecord(Total.class).withDefault("total", 5L)))
        .isEqualTo(new Total(5));
  }

  @Test
  void changesReachThroughCollectionsAndWrappers() {
    Codec<Long> totals = Codec.ofRecord(Total.class).as(Total::total, Total::new);
    assertThat(
            evolve(
                Codec.mapOf(METERS, Codec.listOf(METERS)),
                Map.of(METER, List.of(METER, METER)),
                Codec.mapOf(totals, Codec.listOf(totals))))
        .isEqualTo(Map.of(12L, List.of(12L, 12L)));
  }

  @Test
  void mapEntriesAreNotLostWhenTheirKeysBecomeEqual() {
    Map<Meter, Integer> stored = Map.of(new Meter("a", 1), 1, new Meter("b", 1), 2);
    assertThatThrownBy(
            () ->
                evolve(
                    Codec.mapOf(METERS, Codec.INT),
                    stored,
                    Codec.mapOf(Codec.ofRecord(Total.class), Codec.INT)))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("lost a field");
  }

  @Property(seed = "1", tries = 200)
  void fieldsOfEveryKindCanBeDropped(@ForAll Random random) {
    Everything value = Samples.everything(random);
    assertThat(
            evolve(
                Samples.EVERYTHING,
                value,
                Codec.ofRecord(Remnant.class).withField("point", Samples.POINT)))
        .isEqualTo(
            new Remnant(
                value.point(), value.tags(), value.meter().map(meter -> new Total(meter.total()))));
  }

  @Test
  void enumsAndSealedTypesMayGainMembersButNotLoseThem() {
    Codec<Colour> colours = Codec.ofEnum(Colour.class);
    Codec<MoreColours> moreColours = Codec.ofEnum(MoreColours.class);
    assertThat(evolve(colours, Colour.RED, moreColours)).isEqualTo(MoreColours.RED);
    assertThat(sameBytes(colours, moreColours)).isTrue();
    assertRefused(moreColours, colours, "lacks GREEN");

    Codec<Figure> figures = Codec.ofSealed(Figure.class);
    Codec<MoreFigures> moreFigures = Codec.ofSealed(MoreFigures.class);
    assertThat(evolve(figures, new Samples.Circle(2), moreFigures))
        .isEqualTo(new MoreFigures.Circle(Optional.empty(), 2));
    assertRefused(moreFigures, figures, "lacks Square");
  }

  @Test
  void renamingARecordOrGivingADefaultIsNoChange() {
    record Gauge(String id, long total) {}
    assertThat(sameBytes(METERS, Codec.ofRecord(Gauge.class).withDefault("id", ""))).isTrue();
    assertThat(sameBytes(Samples.EVERYTHING, Samples.EVERYTHING)).isTrue();
    assertThat(evolve(Samples.POINT, new Point(1, 2), Samples.POINT)).isEqualTo(new Point(1, 2));
  }

  @Test
  void otherChangesAreRefusedBeforeAnythingIsRead() {
    record Narrow(int total) {}
    record Before(List<Meter> meters) {}
    record Site(List<Narrow> meters) {}
    assertRefused(
        Codec.ofRecord(Before.class),
        Codec.ofRecord(Site.class),
        "Site.meters[].total cannot change from long to int");
    assertRefused(METERS, Codec.ofRecord(WithUnit.class), "WithUnit.unit (string) is missing");
    assertRefused(Codec.listOf(Codec.INT), Codec.setOf(Codec.INT), "list<int> to set<int>");
    assertRefused(Schema.CODEC, Samples.POINT, "opaque<apus.schema> to opaque<point>");
  }

  /** Stores a value and its schema, and reads them as a later version of the job would. */
  private static <A, B> B evolve(Codec<A> before, A value, Codec<B> after) {
    Schema stored = Schema.CODEC.fromBytes(Schema.CODEC.toBytes(before.schema()));
    Decoder in = new Decoder(before.toBytes(value));
    B result = Evolution.reader(stored, after).apply(in);
    assertThat(in.hasMore()).isFalse();
    return result;
  }

  private static boolean sameBytes(Codec<?> before, Codec<?> after) {
    return Evolution.sameBytes(before.schema(), after.schema());
  }

  private static void assertRefused(Codec<?> before, Codec<?> after, String message) {
    assertThatThrownBy(() -> Evolution.reader(before.schema(), after))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining(message);
    assertThat(sameBytes(before, after)).isFalse();
  }
}
