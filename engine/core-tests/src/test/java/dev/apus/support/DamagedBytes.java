package dev.apus.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import dev.apus.codec.Encoder;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Feeds a decoder damaged forms of sound bytes. It must take each, since damage may leave a valid
 * value, or refuse it clearly, in bounded time and memory. {@code -Dapus.seed=N} gives other forms.
 */
public final class DamagedBytes {
  private static final int MOST_PLACES = 300;
  private static final int RANDOM_FORMS = 600;
  private static final long MOST_ALLOCATED_BYTES = 16 << 20;
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final byte[] GREATEST_COUNT = {-1, -1, -1, -1, 7};
  private static final byte[] LARGE_COUNT = {-1, -1, -1, 63};
  private static final byte[] LEAST_LONG = {-1, -1, -1, -1, -1, -1, -1, -1, -1, 1};
  private static final String BARE =
      "(?s).*(OutOfBounds|NegativeArraySize|NullPointer|ClassCast|BufferUnderflow).*";
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private DamagedBytes() {}

  public static void feed(byte[] sound, Class<?> refusal, Consumer<byte[]> decoder) {
    feed(sound, Integer.MAX_VALUE, refusal, decoder);
  }

  /** With no more than so many of the forms, for a decoder that is slow to set up. */
  public static void feed(byte[] sound, int most, Class<?> refusal, Consumer<byte[]> decoder) {
    decoder.accept(sound);
    List<byte[]> forms = formsOf(sound, new Random(Long.getLong("apus.seed", 0)));
    long refused =
        assertTimeoutPreemptively(
            PATIENCE,
            () ->
                forms.stream()
                    .limit(most)
                    .filter(form -> isRefused(form, refusal, decoder))
                    .count());
    assertThat(refused).as("forms that were refused").isPositive();
  }

  private static boolean isRefused(byte[] form, Class<?> refusal, Consumer<byte[]> decoder) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    Throwable failure = catchThrowable(() -> decoder.accept(form));
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    boolean isClear =
        failure == null
            || (refusal.isInstance(failure) && !String.valueOf(failure.getMessage()).matches(BARE));
    if (!isClear || allocated > MOST_ALLOCATED_BYTES) {
      throw new AssertionError(
          "%s took %d bytes of heap and gave %s"
              .formatted(Base64.getEncoder().encodeToString(form), allocated, failure),
          failure);
    }
    return failure != null;
  }

  private static List<byte[]> formsOf(byte[] sound, Random random) {
    List<byte[]> forms = new ArrayList<>();
    for (int i = 0; i < Math.min(sound.length, MOST_PLACES); i++) {
      int at = sound.length <= MOST_PLACES ? i : random.nextInt(sound.length);
      forms.add(Arrays.copyOf(sound, at));
      forms.add(splice(sound, at, 1, GREATEST_COUNT));
      forms.add(splice(sound, at, 1, LARGE_COUNT));
      forms.add(splice(sound, at, 1, new byte[] {(byte) random.nextInt(128)}));
    }
    for (int i = 0; i < RANDOM_FORMS; i++) {
      byte[] form = sound;
      for (int hits = 1 + random.nextInt(3); hits > 0 && form.length > 0; hits--) {
        form = hit(form, random);
      }
      forms.add(form);
    }
    Collections.shuffle(forms, random);
    return forms;
  }

  private static byte[] hit(byte[] bytes, Random random) {
    int at = random.nextInt(bytes.length);
    byte[] noise = new byte[1 + random.nextInt(8)];
    random.nextBytes(noise);
    return switch (random.nextInt(7)) {
      case 0 -> splice(bytes, at, 1, LEAST_LONG);
      case 1 -> splice(bytes, at, noise.length, new byte[0]);
      case 2 -> splice(bytes, at, 0, noise);
      case 3 -> splice(bytes, at, noise.length, noise);
      case 4 -> splice(bytes, at, noise.length, new byte[noise.length]);
      default -> splice(bytes, at, 1, new byte[] {(byte) (bytes[at] ^ 1 << random.nextInt(8))});
    };
  }

  private static byte[] splice(byte[] bytes, int at, int removed, byte[] inserted) {
    int rest = Math.min(bytes.length, at + removed);
    Encoder out = new Encoder(bytes.length + inserted.length);
    out.writeRaw(bytes, 0, at);
    out.writeRaw(inserted, 0, inserted.length);
    out.writeRaw(bytes, rest, bytes.length - rest);
    return out.toByteArray();
  }
}
