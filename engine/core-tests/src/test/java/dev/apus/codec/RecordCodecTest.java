package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Samples.Colour;
import dev.apus.codec.Samples.Figure;
import dev.apus.codec.Samples.Meter;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
  private static final Codec<URI> URIS = Codec.STRING.asImmutable(URI::create, URI::toString);

  private record Pair<A, B>(A first, B second) {}

  private record Link(URI target) {}

  private sealed interface Event {}

  private sealed interface Visit extends Event {}

  private record Click(URI target) implements Visit {}

  private record Scroll(List<Integer> stops) implements Visit, Event {}

  private sealed interface Expression {}

  private record Negation(Expression operand) implements Expression {}

  private sealed interface Open {}

  private static final class Plain implements Open {}

  private sealed interface Twins {
    record Same() implements Twins {}
  }

  private record Same() implements Twins {}

  @Test
  void aSchemaIsAReadableValue() {
    assertThat(Codec.ofRecord(Meter.class).schema())
        .hasToString("Meter(id: string, total: long)")
        .isEqualTo(Codec.ofRecord(Meter.class).schema())
        .hasSameHashCodeAs(Codec.ofRecord(Meter.class).schema());
  }

  @Test
  void equalArraysMakeEqualKeys() {
    record Key(byte[] id) {}
    Codec<Key> keys = Codec.ofRecord(Key.class);
    assertThat(keys.toBytes(new Key(new byte[] {7, 9})))
        .isEqualTo(keys.toBytes(new Key(new byte[] {7, 9})));
    assertThat(keys.toBytes(new Key(new byte[] {-2})))
        .isNotEqualTo(keys.toBytes(new Key(new byte[] {-1})));
  }

  @Test
  void typeArgumentsReachNestedGenericRecords() {
    record Many<T>(T[] items) {}
    record Id<T>(long value) {}
    record User(
        Id<User> id, Pair<Pair<String, Long>, List<? extends Colour>> pair, Many<String> many) {}
    Codec<User> codec = Codec.ofRecord(User.class);
    User user =
        new User(
            new Id<>(1),
            new Pair<>(new Pair<>("a", 2L), List.of(Colour.RED)),
            new Many<>(new String[] {"x"}));

    User decoded = roundTrip(codec, user);
    assertThat(decoded.id()).isEqualTo(user.id());
    assertThat(decoded.pair()).isEqualTo(user.pair());
    assertThat(decoded.many().items()).isInstanceOf(String[].class).containsExactly("x");
  }

  @Test
  void aGenericRecordTakesItsComponentsCodecs() {
    var codec = Codec.ofRecord(Pair.class, Map.of("first", Codec.STRING, "second", Codec.LONG));
    assertThat(codec.schema()).hasToString("Pair(first: string, second: long)");
    assertThat(codec.fromBytes(codec.toBytes(new Pair<>("a", 1L)))).isEqualTo(new Pair<>("a", 1L));
    assertFails(() -> Codec.ofRecord(Pair.class).schema(), "Pair.first", "type parameter A");
  }

  @Test
  void varargsAndRecodedPrimitivesWork() {
    record Row(long id, String... cells) {}
    Codec<Row> codec =
        Codec.ofRecord(Row.class)
            .withField("id", Codec.STRING.asImmutable(Long::valueOf, Object::toString));
    assertThat(codec.schema()).hasToString("Row(id: string, cells: list<string>)");
    assertThat(roundTrip(codec, new Row(7, "a", "b")))
        .usingRecursiveComparison()
        .isEqualTo(new Row(7, "a", "b"));
  }

  @Test
  void anUnsupportedComponentIsNamedWithItsFix() {
    record Page(List<Link> links) {}
    assertFails(
        () -> Codec.ofRecord(Page.class).schema(),
        "Page.links.target",
        "java.net.URI",
        "withField(\"target\", codec)");

    RecordCodec<Link> bare = Codec.ofRecord(Link.class);
    Link link = new Link(URI.create("urn:a"));
    assertThat(roundTrip(bare.withField("target", URIS), link)).isEqualTo(link);
    assertFails(bare::schema, "Link.target");
  }

  @Test
  void recursiveTypesAreRefused() {
    record Tree(List<Tree> children) {}
    assertFails(() -> Codec.ofRecord(Tree.class).schema(), "Tree.children", "contains itself");
    assertFails(() -> Codec.ofSealed(Expression.class), "Negation.operand", "contains itself");
  }

  @Test
  void wrongSettingsAreNamed() {
    RecordCodec<Meter> meters = Codec.ofRecord(Meter.class);
    assertFails(() -> meters.withField("sum", Codec.LONG), "\"sum\"", "[id, total]");
    assertFails(() -> meters.withDefault("total", 1).schema(), "Meter.total", "long", "Integer");
    assertFails(() -> meters.withDefault("id", null).schema(), "Meter.id", "null");
    assertFails(() -> meters.withField("id", Codec.LONG).toBytes(new Meter("a", 1)), "Meter.id");
  }

  @Test
  void nullIsRefusedByName() {
    record Site(List<Meter> meters) {}
    Codec<Site> sites = Codec.ofRecord(Site.class);
    assertFails(() -> sites.toBytes(new Site(null)), "Site.meters is null");
    assertFails(() -> sites.copy(new Site(null)), "Site.meters is null");
    assertFails(() -> sites.toBytes(new Site(Arrays.asList((Meter) null))), "Site.meters", "null");
    assertFails(() -> sites.toBytes(new Site(List.of(new Meter(null, 1)))), "Meter.id is null");
    assertFails(() -> sites.encode(null, new Encoder()), "null");
    assertFails(() -> Codec.STRING.encode(null, new Encoder()), "null");
  }

  @Test
  void aValueThatItsOwnTypeRejectsIsACodecException() {
    record Positive(int value) {
      Positive {
        if (value <= 0) {
          throw new IllegalArgumentException("not positive");
        }
      }
    }
    assertFails(
        () -> Codec.ofRecord(Positive.class).fromBytes(new byte[] {0}), "Positive", "not positive");
    assertFails(() -> URIS.fromBytes(Codec.STRING.toBytes("no uri")), "no uri");
  }

  @Test
  void onlyValuesWithoutMutablePartsAreShared() {
    record Frozen(Meter meter, Optional<String> note, Figure figure, Colour colour) {}
    record Listed(Optional<List<String>> notes) {}
    Frozen frozen = new Frozen(new Meter("a", 1), Optional.empty(), new Samples.Dot(), Colour.RED);
    assertThat(Codec.ofRecord(Frozen.class).copy(frozen)).isSameAs(frozen);
    assertThat(Codec.ofRecord(Listed.class).isImmutable()).isFalse();
    assertThat(Codec.STRING.as(URI::create, URI::toString).isImmutable()).isFalse();
    assertThat(URIS.isImmutable()).isTrue();
  }

  @Test
  void aCopyIsDeepAndMutable() {
    record Nest(Map<String, List<long[]>> map, Set<Integer> set) {}
    Codec<Nest> codec = Codec.ofRecord(Nest.class);
    Nest original = new Nest(Map.of("a", List.of(new long[] {4})), Set.of(1));
    byte[] before = codec.toBytes(original);

    for (Nest other : List.of(codec.copy(original), codec.fromBytes(before))) {
      other.map().get("a").get(0)[0] = 5;
      other.map().get("a").add(new long[0]);
      other.map().put("b", new ArrayList<>());
      other.set().add(2);
      assertThat(codec.toBytes(other)).isNotEqualTo(before);
    }
    assertThat(codec.toBytes(original)).isEqualTo(before);
  }

  @Test
  void aSealedHierarchyIsFlattenedAndItsMembersCanBeConfigured() {
    Codec<Event> events =
        Codec.ofSealed(Event.class, Codec.ofRecord(Click.class).withField("target", URIS));
    assertThat(events.schema())
        .hasToString("Event{Click(target: string) | Scroll(stops: list<int>)}");
    Event click = new Click(URI.create("urn:a"));
    Event scroll = new Scroll(List.of(1));
    assertThat(roundTrip(events, click)).isEqualTo(click);
    assertThat(events.copy(scroll)).isEqualTo(scroll).isNotSameAs(scroll);
  }

  @Test
  void unfitSealedTypesAreRefused() {
    assertFails(() -> Codec.ofSealed(Runnable.class), "not a sealed interface");
    assertFails(() -> Codec.ofSealed(Open.class), "Plain", "not a record");
    assertFails(() -> Codec.ofSealed(Twins.class), "two members named Same");
    assertFails(() -> Codec.ofSealed(Figure.class, Codec.ofRecord(Meter.class)), "no member");
  }

  private static <T> T roundTrip(Codec<T> codec, T value) {
    return codec.fromBytes(codec.toBytes(value));
  }

  private static void assertFails(ThrowingCallable call, String... phrases) {
    assertThatThrownBy(call).isInstanceOf(CodecException.class).hasMessageContainingAll(phrases);
  }
}
