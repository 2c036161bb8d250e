package dev.apus.internal.contracts.schema;

import static dev.apus.codec.Samples.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Samples;
import dev.apus.codec.Samples.Circle;
import dev.apus.codec.Samples.Colour;
import dev.apus.codec.Samples.Dot;
import dev.apus.codec.Samples.Figure;
import dev.apus.codec.Samples.Meter;
import dev.apus.codec.Samples.Point;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SchemaTextTest {
  @Test
  void showsRecordsAndCollections() {
    record Scene(List<Figure> figures, Map<Colour, Set<Integer>> uses, Optional<Instant> at) {}
    assertThat(render(Codec.ofRecord(Meter.class), new Meter("m1", 12)))
        .isEqualTo("Meter(id: \"m1\", total: 12)");
    assertThat(
            render(
                Codec.ofRecord(Scene.class),
                new Scene(
                    List.of(new Dot(), new Circle(2)),
                    Map.of(Colour.RED, Set.of(2, 1)),
                    Optional.empty())))
        .isEqualTo("Scene(figures: [Dot(), Circle(radius: 2.0)], uses: {RED: {1, 2}}, at: null)");
  }

  @Test
  void showsOpaqueValuesAndBytesAsHex() {
    record Pin(Point at, byte[] id) {}
    assertThat(render(Samples.POINT, new Point(1, 2))).isEqualTo("0x0204");
    assertThat(
            render(
                Codec.ofRecord(Pin.class).withField("at", Samples.POINT),
                new Pin(new Point(1, 2), new byte[] {-1})))
        .isEqualTo("Pin(at: 0x0204, id: 0xff)");
  }

  @Test
  void escapesWhatATerminalWouldActOn() {
    assertThat(render(Codec.STRING, "é\"\n" + (char) 27 + (char) 0xD800))
        .isEqualTo("\"é\\\"\\n\\u001b\\ud800\"");
  }

  @Property(seed = "1", tries = 200)
  void readsExactlyOneValue(@ForAll Random random) {
    Decoder in = new Decoder(EVERYTHING.toBytes(Samples.everything(random)));
    assertThat(SchemaText.render(EVERYTHING.schema(), in))
        .startsWith("Everything(")
        .hasLineCount(1);
    assertThat(in.hasMore()).isFalse();
  }

  @Property(seed = "2", tries = 1000)
  void damageIsShownOrReported(@ForAll Random random) {
    byte[] bytes = Samples.damage(EVERYTHING.toBytes(Samples.everything(random)), random);
    try {
      assertThat(SchemaText.render(EVERYTHING.schema(), new Decoder(bytes))).endsWith(")");
    } catch (CodecException reported) {
      assertThat(reported).hasMessageStartingWith("Damaged data");
    }
  }

  private static <T> String render(Codec<T> codec, T value) {
    return SchemaText.render(codec.schema(), new Decoder(codec.toBytes(value)));
  }
}
