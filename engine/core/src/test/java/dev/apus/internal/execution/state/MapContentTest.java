package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a map writes of its changes gives the same map, and is no larger than it need be. */
class MapContentTest {
  private static final BiConsumer<Object, Encoder> VALUES =
      (value, out) -> out.writeBytes((byte[]) value);

  private final MapContent map = new MapContent();
  private MapContent stored = new MapContent();

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 260})
  void itsChangesGiveTheSameMap(int longestValue) {
    Random random = new Random(longestValue);
    for (int round = 0; round < 300; round++) {
      for (int i = random.nextInt(1 << random.nextInt(9)); i > 0; i--) {
        byte[] value = new byte[random.nextInt(longestValue + 1)];
        random.nextBytes(value);
        map.set(key(random.nextInt(100)), random.nextInt(3) == 0 ? null : value);
      }
      commit();
      assertThat(bytesOf(stored)).isEqualTo(bytesOf(map));
    }
  }

  @Test
  void aLargeValueIsWrittenOnceHoweverOftenItWasPut() {
    IntStream.range(0, 10_000).forEach(i -> map.set(key(i), new byte[1]));
    map.set(key(-1), new byte[100_000]);
    commit();
    IntStream.range(0, 20_000).forEach(i -> map.set(key(0), new byte[1000]));
    assertThat(commit()).isBetween(1000, 1100);
  }

  @Test
  void theChangesOfSmallValuesAreNeverMoreThanTheMap() {
    IntStream.range(0, 100).forEach(i -> map.set(key(i), new byte[1]));
    int whole = commit();
    map.set(key(0), new byte[1]);
    assertThat(commit()).isLessThan(20);
    IntStream.range(0, 20_000).forEach(i -> map.set(key(0), new byte[1]));
    assertThat(commit()).isEqualTo(whole);
  }

  private int commit() {
    Encoder out = new Encoder();
    if (map.isNew()) {
      stored = new MapContent();
      map.writeAll(VALUES, out);
    } else {
      map.writeChanges(VALUES, out);
    }
    map.markWritten();
    stored.read(Decoder::readBytes, new Decoder(out.toByteArray()));
    return out.size();
  }

  private static byte[] bytesOf(MapContent content) {
    Encoder out = new Encoder();
    content.writeAll(VALUES, out);
    return out.toByteArray();
  }

  private static byte[] key(int number) {
    return Codec.INT.toBytes(number);
  }
}
