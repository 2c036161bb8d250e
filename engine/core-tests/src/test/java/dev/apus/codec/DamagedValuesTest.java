package dev.apus.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.schema.SchemaText;
import dev.apus.support.DamagedBytes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Codecs, stored schemas, evolution and the text of values, on damaged bytes. */
class DamagedValuesTest {
  record Bulk(
      byte[] bytes,
      int[] ints,
      long[] longs,
      double[] doubles,
      String[] texts,
      List<List<List<Long>>> nested) {}

  record Reduced(
      Optional<String> added,
      Map<Integer, List<Samples.Dot>> dots,
      String text,
      Optional<Samples.Meter> meter) {}

  private static final Schema SCHEMA = Samples.EVERYTHING.schema();
  private static final byte[] VALUE = Samples.EVERYTHING.toBytes(Samples.everything(new Random(3)));
  private static final Codec<Reduced> REDUCED = Codec.ofRecord(Reduced.class);

  @Test
  void aValueOfEveryKind() {
    DamagedBytes.feed(VALUE, CodecException.class, Samples.EVERYTHING::fromBytes);
  }

  @Test
  void arraysAndNestedLists() {
    Codec<Bulk> codec = Codec.ofRecord(Bulk.class);
    Bulk bulk =
        new Bulk(
            new byte[] {1, 2},
            new int[] {3, -4},
            new long[] {5, Long.MIN_VALUE},
            new double[] {0.5},
            new String[] {"", "ü"},
            List.of(List.of(List.of(1L), List.of()), List.of()));
    DamagedBytes.feed(codec.toBytes(bulk), CodecException.class, codec::fromBytes);
  }

  @Test
  void aValueThatIsReadUnderALaterSchema() {
    Function<Decoder, Reduced> reader = Evolution.reader(SCHEMA, REDUCED);
    DamagedBytes.of(VALUE)
        .passingLonger("the reader takes one value of many")
        .feed(CodecException.class, bytes -> reader.apply(new Decoder(bytes)));
  }

  @Test
  void aValueThatIsShownAsText() {
    DamagedBytes.of(VALUE)
        .passingLonger("one value of many is shown")
        .feed(CodecException.class, bytes -> SchemaText.render(SCHEMA, new Decoder(bytes)));
  }

  @Test
  void aSchemaThatSoundValuesAreThenReadBy() {
    DamagedBytes.feed(
        Schema.CODEC.toBytes(SCHEMA),
        CodecException.class,
        bytes -> {
          Schema stored = Schema.CODEC.fromBytes(bytes);
          SchemaText.render(stored, new Decoder(VALUE));
          Evolution.reader(stored, REDUCED).apply(new Decoder(VALUE));
        });
  }

  @Test
  void aSchemaThatNeverEndsDoesNotOverflowTheStack() {
    Encoder out = new Encoder();
    out.writeByte(1);
    IntStream.range(0, 100_000).forEach(depth -> out.writeString("list"));
    assertThatThrownBy(() -> Schema.CODEC.fromBytes(out.toByteArray()))
        .isInstanceOf(CodecException.class)
        .hasMessageContaining("nested more than 128 deep");
  }

  @Test
  void anErrorQuotesLittleOfWhatItFound() {
    byte[] name = Codec.STRING.toBytes("x".repeat(100_000));
    assertThat(
            catchThrowable(() -> Codec.ofEnum(Samples.Colour.class).fromBytes(name)).getMessage())
        .contains("Colour has no constant xxx")
        .hasSizeLessThan(1100);
  }
}
