package dev.apus.connector;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.support.DamagedBytes;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DamagedDeliveriesTest {
  @Test
  void whatWasStagedForAHandlerWhenItIsPublished() {
    DeliveringSink<String> sink = new DeliveringSink<>(Codec.STRING, delivery -> {});
    Encoder sound = new Encoder();
    sound.writeCount(3);
    Stream.of("one", "", "ü").forEach(sound::writeString);
    DamagedBytes.feed(
        sound.toByteArray(),
        ApusException.class,
        bytes -> {
          int count = bytes.length == 0 ? Integer.MAX_VALUE : bytes[0];
          byte[] records = Arrays.copyOfRange(bytes, Math.min(1, bytes.length), bytes.length);
          sink.recordsOf(new DeliveringSink.Staged("id", count, records));
        });
  }
}
