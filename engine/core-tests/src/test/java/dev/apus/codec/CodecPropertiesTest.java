package dev.apus.codec;

import static dev.apus.codec.Samples.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.apus.codec.Samples.Everything;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CodecPropertiesTest {
  @Property(seed = "1", tries = 300)
  void valuesSurviveARoundTripAndACopy(@ForAll Random random) {
    Everything value = Samples.everything(random);
    assertThat(EVERYTHING.fromBytes(EVERYTHING.toBytes(value))).isEqualTo(value);
    assertThat(EVERYTHING.copy(value)).isEqualTo(value).isNotSameAs(value);
  }

  @Property(seed = "2", tries = 300)
  void writesAreReadBackWhereverTheArrayMustGrow(
      @ForAll @IntRange(max = 40) int capacity,
      @ForAll long l,
      @ForAll int i,
      @ForAll("strings") String text,
      @ForAll byte[] bytes) {
    Encoder out = new Encoder(capacity);
    out.writeLong(l);
    out.writeInt(i);
    out.writeString(text);
    out.writeFixedLong(l);
    out.writeFixedInt(i);
    out.writeCount(i >>> 1);
    out.writeBytes(bytes);

    Decoder in = new Decoder(out.array(), 0, out.size());
    assertThat(in.readLong()).isEqualTo(l);
    assertThat(in.readInt()).isEqualTo(i);
    assertThat(in.readString()).isEqualTo(text);
    assertThat(in.readFixedLong()).isEqualTo(l);
    assertThat(in.readFixedInt()).isEqualTo(i);
    assertThat(in.readCount()).isEqualTo(i >>> 1);
    assertThat(in.readBytes()).isEqualTo(bytes);
    assertThat(in.hasMore()).isFalse();
  }

  @Property(seed = "3", tries = 500)
  void stringsSurviveWhateverTheirSurrogates(@ForAll("strings") String text) {
    assertThat(Codec.STRING.fromBytes(Codec.STRING.toBytes(text))).isEqualTo(text);
  }

  @Property(seed = "4", tries = 300)
  void wellFormedStringsAreUtf8(@ForAll("strings") String any) {
    byte[] utf8 = any.getBytes(StandardCharsets.UTF_8);
    String text = new String(utf8, StandardCharsets.UTF_8);
    assertThat(Codec.STRING.toBytes(text)).isEqualTo(Codec.BYTES.toBytes(utf8));
  }

  @Property(seed = "5", tries = 200)
  void insertionOrderShowsNeitherInBytesNorInCopies(@ForAll Set<Long> keys, @ForAll Random random) {
    List<Long> shuffled = new ArrayList<>(keys);
    Collections.shuffle(shuffled, random);

    Codec<Set<Long>> sets = Codec.setOf(Codec.LONG);
    byte[] set = sets.toBytes(keys);
    assertThat(sets.toBytes(new LinkedHashSet<>(shuffled))).isEqualTo(set);
    assertThat(List.copyOf(sets.copy(new LinkedHashSet<>(shuffled))))
        .isEqualTo(List.copyOf(sets.fromBytes(set)));

    Codec<Map<Long, String>> maps = Codec.mapOf(Codec.LONG, Codec.STRING);
    byte[] map = maps.toBytes(named(List.copyOf(keys)));
    assertThat(maps.toBytes(named(shuffled))).isEqualTo(map);
    assertThat(List.copyOf(maps.copy(named(shuffled)).entrySet()))
        .isEqualTo(List.copyOf(maps.fromBytes(map).entrySet()));
  }

  @Property(seed = "6", tries = 20)
  void everyTruncationIsRefused(@ForAll Random random) {
    byte[] bytes = EVERYTHING.toBytes(Samples.everything(random));
    for (int length = 0; length < bytes.length; length++) {
      byte[] prefix = Arrays.copyOf(bytes, length);
      assertThatExceptionOfType(CodecException.class)
          .isThrownBy(() -> EVERYTHING.fromBytes(prefix));
    }
  }

  @Property(seed = "7", tries = 2000)
  void damagedValuesAreRefusedOrDecodeToSomeValue(@ForAll Random random) {
    byte[] bytes = EVERYTHING.toBytes(Samples.everything(random));
    assertRefusedOrValid(EVERYTHING, Samples.damage(bytes, random));
  }

  @Property(seed = "8", tries = 500)
  void damagedSchemasAreRefusedOrDecodeToSomeSchema(@ForAll Random random) {
    assertRefusedOrValid(
        Schema.CODEC, Samples.damage(Schema.CODEC.toBytes(EVERYTHING.schema()), random));
  }

  @Property(seed = "9", tries = 2000)
  void onlyTheCanonicalFormOfAStringIsAccepted(
      @ForAll("strings") String text, @ForAll Random random) {
    byte[] bytes = Samples.damage(Codec.STRING.toBytes(text), random);
    try {
      assertThat(Codec.STRING.toBytes(Codec.STRING.fromBytes(bytes))).isEqualTo(bytes);
    } catch (CodecException refused) {
      assertThat(refused).hasMessageStartingWith("Damaged data");
    }
  }

  @Provide
  Arbitrary<String> strings() {
    Arbitrary<String> ascii = Arbitraries.strings().ascii().ofMaxLength(200);
    Arbitrary<String> edges =
        Arbitraries.of(
                0, 0x7F, 0x80, 0x7FF, 0x800, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xFFFF, 0x10000,
                0x10FFFF)
            .map(codePoint -> Character.toString(codePoint))
            .list()
            .ofMaxSize(60)
            .map(parts -> String.join("", parts));
    return Arbitraries.oneOf(List.of(ascii, edges));
  }

  private static <T> void assertRefusedOrValid(Codec<T> codec, byte[] bytes) {
    Throwable failure = catchThrowable(() -> codec.fromBytes(bytes));
    if (failure != null) {
      assertThat(failure).isInstanceOf(CodecException.class);
    } else {
      T value = codec.fromBytes(bytes);
      assertThat(codec.fromBytes(codec.toBytes(value))).isEqualTo(value);
    }
  }

  private static Map<Long, String> named(List<Long> keys) {
    Map<Long, String> map = new LinkedHashMap<>();
    keys.forEach(key -> map.put(key, "#" + key));
    return map;
  }
}
