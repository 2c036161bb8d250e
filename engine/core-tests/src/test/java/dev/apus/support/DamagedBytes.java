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
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Feeds a decoder damaged forms of sound bytes. It must refuse them cut short at any length, and
 * with a byte added, unless the caller says why not. Other damage may leave a valid value, so that
 * may be taken. A refusal must be clear, and time and memory bounded. {@code -Dapus.seed=N} gives
 * other forms.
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

  private final byte[] sound;
  private int most = Integer.MAX_VALUE;
  private int passingCuts;
  private String whyCutsPass = "the format shows where it ends";
  private boolean passesLonger;
  private String whyLongerPasses = "nothing may follow the end";

  private DamagedBytes(byte[] sound) {
    this.sound = sound;
  }

  public static DamagedBytes of(byte[] sound) {
    return new DamagedBytes(sound);
  }

  public static void feed(byte[] sound, Class<?> refusal, Consumer<byte[]> decoder) {
    of(sound).feed(refusal, decoder);
  }

  /**
   * No more than so many random forms, for a decoder that is slow to set up. All cuts are tried.
   */
  public DamagedBytes atMost(int forms) {
    most = forms;
    return this;
  }

  /** Exactly so many of the proper prefixes, of which the empty one is one, must be taken. */
  public DamagedBytes passingCuts(int count, String why) {
    passingCuts = count;
    whyCutsPass = why;
    return this;
  }

  /** The sound bytes must be taken with a byte after them. */
  public DamagedBytes passingLonger(String why) {
    passesLonger = true;
    whyLongerPasses = why;
    return this;
  }

  public void feed(Class<?> refusal, Consumer<byte[]> decoder) {
    decoder.accept(sound);
    Predicate<byte[]> passes = form -> !isRefused(form, refusal, decoder);
    List<byte[]> forms = formsOf(sound, new Random(Long.getLong("apus.seed", 0)));
    assertTimeoutPreemptively(
        PATIENCE,
        () -> {
          assertThat(
                  IntStream.range(0, sound.length)
                      .filter(length -> passes.test(Arrays.copyOf(sound, length))))
              .as("the cuts of %d bytes that pass, where %s", sound.length, whyCutsPass)
              .hasSize(passingCuts);
          assertThat(passes.test(Arrays.copyOf(sound, sound.length + 1)))
              .as("whether an added byte passes, where %s", whyLongerPasses)
              .isEqualTo(passesLonger);
          assertThat(forms.stream().limit(most).filter(passes.negate()).count())
              .as("random forms that were refused")
              .isPositive();
        });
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
