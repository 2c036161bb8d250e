package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Feeds a decoder damaged copies of sound bytes, and holds it to bounded time and memory. */
public final class Damage {
  /** Multiplies the number of seeds, for a longer search. */
  private static final int EFFORT = Integer.getInteger("damage.effort", 1);

  /** Far above what these inputs need, and far below what an unchecked length asks for. */
  private static final long MAX_ALLOCATED_BYTES = 32 << 20;

  /** Lengths that are huge or negative, as fixed numbers of either byte order and as varints. */
  private static final List<byte[]> EXTREMES =
      Stream.of(
              "00",
              "00000000",
              "0000000000000000",
              "ffffffff",
              "ffffffffffffffff",
              "7fffff00",
              "00ffff7f",
              "80000000",
              "f0ffffff07",
              "faffffff0f",
              "ffffffffffffffffff01")
          .map(HexFormat.of()::parseHex)
          .toList();

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** One attempt to decode. */
  public interface Trial {
    /** Returns true if the bytes were properly refused. Whatever it throws fails the test. */
    boolean isRefused(byte[] damaged) throws Exception;
  }

  private Damage() {}

  /** As {@link #sweepAtRandom}, for a format that must be refused wherever it is cut short. */
  public static double sweep(byte[] sound, int seeds, Trial trial) {
    assertThat(cutsThatPass(sound, trial))
        .as("the cuts of %d bytes that pass", sound.length)
        .isEmpty();
    return sweepAtRandom(sound, seeds, trial);
  }

  /** Tries every proper prefix, and returns the lengths of those that were not refused. */
  public static List<Integer> cutsThatPass(byte[] sound, Trial trial) {
    return assertTimeoutPreemptively(
        Duration.ofMinutes(1),
        () ->
            IntStream.range(0, sound.length)
                .filter(length -> !attempt(trial, Arrays.copyOf(sound, length), "Cut at " + length))
                .boxed()
                .toList());
  }

  /** Returns the share of the seeds that were refused. A failure names its seed. */
  public static double sweepAtRandom(byte[] sound, int seeds, Trial trial) {
    return assertTimeoutPreemptively(
        Duration.ofMinutes(EFFORT),
        () -> {
          assertThat(trial.isRefused(sound.clone())).as("the sound bytes are refused").isFalse();
          double refused = 0;
          for (int seed = 0; seed < seeds * EFFORT; seed++) {
            refused += attempt(trial, to(sound, seed), "Seed " + seed) ? 1 : 0;
          }
          return refused / (seeds * EFFORT);
        });
  }

  /** A copy that differs from the original. */
  public static byte[] to(byte[] sound, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] damaged = sound;
    while (Arrays.equals(damaged, sound)) {
      damaged = change(sound.clone(), random);
    }
    return damaged;
  }

  private static boolean attempt(Trial trial, byte[] damaged, String name) {
    try {
      long before = THREADS.getCurrentThreadAllocatedBytes();
      boolean isRefused = trial.isRefused(damaged);
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated")
          .isLessThan(MAX_ALLOCATED_BYTES);
      return isRefused;
    } catch (Exception | AssertionError | OutOfMemoryError e) {
      throw new AssertionError(name + ": " + e, e);
    }
  }

  private static byte[] change(byte[] bytes, SplittableRandom random) {
    int at = random.nextInt(bytes.length);
    byte[] extreme = EXTREMES.get(random.nextInt(EXTREMES.size()));
    switch (random.nextInt(7)) {
      case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      case 1 -> bytes[at] = (byte) random.nextInt();
      case 2 ->
          System.arraycopy(extreme, 0, bytes, at, Math.min(extreme.length, bytes.length - at));
      case 3 -> {
        return splice(bytes, at, at + 1, extreme);
      }
      case 4 -> {
        return splice(bytes, at, at + 1, new byte[0]);
      }
      case 5 -> {
        return splice(bytes, bytes.length, bytes.length, extreme);
      }
      default -> {
        return Arrays.copyOf(bytes, at);
      }
    }
    return bytes;
  }

  private static byte[] splice(byte[] bytes, int from, int to, byte[] instead) {
    return ByteBuffer.allocate(bytes.length - (to - from) + instead.length)
        .put(bytes, 0, from)
        .put(instead)
        .put(bytes, to, bytes.length - to)
        .array();
  }
}
