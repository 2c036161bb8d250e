package dev.apus.internal.contracts.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class WordEncoderTest {
  record Inner(short small, Optional<Double> real) {}

  record Outer(
      byte tiny, boolean flag, Optional<Inner> inner, @Nullable Integer boxed, long last) {}

  record Timed(long id, Instant time) {}

  @Test
  void wordsGiveTheBytesOfTheirCodec() {
    Codec<Outer> codec = Codec.ofRecord(Outer.class);
    FlatLayout layout = FlatLayout.of(codec);
    long[] words = new long[1 + layout.words];
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      Optional<Double> real =
          Optional.of(Double.longBitsToDouble(random.nextLong() >> random.nextInt(64)))
              .filter(any -> random.nextBoolean());
      Outer value =
          new Outer(
              (byte) random.nextInt(),
              random.nextBoolean(),
              Optional.of(new Inner((short) random.nextInt(), real))
                  .filter(any -> random.nextBoolean()),
              random.nextBoolean() ? null : Integer.valueOf(random.nextInt()),
              random.nextLong() >> random.nextInt(64));
      assertThat(layout.pack(value, words, 1)).isTrue();
      Encoder out = new Encoder();
      WordEncoder.of(codec).encode(words, 1, out);
      assertThat(out.toByteArray()).as("%s", value).isEqualTo(codec.toBytes(value));
    }
  }

  @Test
  void otherTypesAreLeftToTheirCodecs() {
    assertThat(
            Stream.of(Codec.ofRecord(Timed.class), Codec.STRING, Codec.CHAR, Codec.FLOAT)
                .map(WordEncoder::of))
        .containsOnlyNulls();
  }
}
