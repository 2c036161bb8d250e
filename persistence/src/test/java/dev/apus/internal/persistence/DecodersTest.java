package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.leveldb.CorruptionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The journal's own formats, each by itself. Damaged bytes are refused, or say something possible.
 */
class DecodersTest {
  private static final int SEEDS = 2000;
  private static final int FILE_SEEDS = 500;
  private static final byte[] RECORD =
      new JournalEntry(JournalEntry.Kind.RECORD, 9, 4, 3, true, new byte[] {7, 7}).encode();
  private static final byte[] HEAD = new Head(9, 4, 3, 8).encode();

  @TempDir Path folder;

  /** As docs/journal.md gives them. */
  @Test
  void theLayoutsAreFixed() {
    HexFormat hex = HexFormat.of();
    byte[] record = hex.parseHex("015201%016x%016x%016x0707".formatted(9, 4, 3));
    byte[] slot = hex.parseHex("%08x%016x".formatted(1, 12));

    assertThat(RECORD).isEqualTo(afterItsChecksum(record));
    assertThat(HighWaterMark.slot(1, 12)).isEqualTo(beforeItsChecksum(slot));
    assertThat(hex.formatHex(HEAD)).isEqualTo("%016x%016x%016x%016x", 9, 4, 3, 8);
    assertThat(hex.formatHex(JournalKeys.head("a"))).isEqualTo("0161");
    assertThat(hex.formatHex(JournalKeys.TALLY)).isEqualTo("02");
    assertThat(hex.formatHex(JournalKeys.chunk("a", 9, 8192)))
        .isEqualTo("03%08x61%016x%08x", 1, 9, 8192);
  }

  @Test
  void anyDamageToARecordIsRefused() {
    assertThat(
            Damage.sweep(RECORD, SEEDS, bytes -> isRefused(() -> JournalEntry.decode("a", bytes))))
        .isOne();
  }

  @Test
  void aRecordBehindARepairedChecksum() {
    Damage.Trial trial =
        covered -> {
          byte[] stored = afterItsChecksum(covered);
          boolean isNewer =
              covered.length > 0 && Byte.toUnsignedInt(covered[0]) > JournalEntry.VERSION;
          return isRefused(
              isNewer ? "upgrade Apus" : "'a' is damaged",
              () -> {
                JournalEntry entry = JournalEntry.decode("a", stored);
                assertThat(entry.encode()).isEqualTo(stored);
                assertThat(entry.claimant()).isBetween(0L, entry.sequence());
                assertThat(entry.keepFrom()).isBetween(0L, entry.sequence());
              });
        };
    byte[] sound = Arrays.copyOfRange(RECORD, Integer.BYTES, RECORD.length);
    assertThat(Damage.cutsThatPass(sound, trial))
        .as("only the checksum vouches for the two bytes of payload")
        .containsExactly(sound.length - 2, sound.length - 1);
    assertThat(Damage.sweepAtRandom(sound, SEEDS, trial)).isGreaterThan(0.5);
  }

  @Test
  void aHead() {
    Damage.Trial trial =
        bytes ->
            isRefused(
                () -> {
                  Head head = Head.decode("a", bytes);
                  assertThat(head.encode()).isEqualTo(bytes);
                  assertThat(head.claimant()).isBetween(0L, head.highest());
                  assertThat(head.lastRecord()).isBetween(0L, head.highest());
                  assertThat(head.keepFrom() - 1).isBetween(-1L, head.highest());
                });
    assertThat(Damage.sweep(HEAD, SEEDS, trial)).isGreaterThan(0.5);
  }

  @Test
  void theKeyOfAChunk() {
    byte[] sound = JournalKeys.chunk("a", 9, 0);
    assertThat(Damage.sweep(sound, SEEDS, key -> isRefused(() -> JournalKeys.sequenceOf("a", key))))
        .isGreaterThan(0.5);
  }

  @Test
  void aDamagedCopyOfTheMarkLeavesTheOther() {
    Damage.Trial trial =
        slot -> {
          writeMark(slot, HighWaterMark.slot(1, 5));
          boolean isSound = Arrays.equals(Arrays.copyOf(slot, 16), HighWaterMark.slot(1, 12));
          try (HighWaterMark mark = HighWaterMark.open(markFile())) {
            assertThat(mark.value()).isEqualTo(isSound ? 12 : 5);
          }
          return !isSound;
        };
    assertThat(Damage.sweep(HighWaterMark.slot(1, 12), FILE_SEEDS, trial)).isGreaterThan(0.5);
  }

  @Test
  void aMarkBehindRepairedChecksums() {
    Damage.Trial trial =
        damaged -> {
          byte[] covered = Arrays.copyOf(damaged, 12);
          writeMark(beforeItsChecksum(covered), beforeItsChecksum(covered));
          try (HighWaterMark mark = HighWaterMark.open(markFile())) {
            assertThat(mark.value()).isNotNegative();
            assertThat(HighWaterMark.slot(1, mark.value())).startsWith(covered);
            return false;
          } catch (CorruptionException e) {
            assertThat(e).hasMessageStartingWith("mark has");
          } catch (JournalException e) {
            assertThat(e).hasMessageContaining("upgrade Apus");
            assertThat(ByteBuffer.wrap(covered).getInt()).isGreaterThan(1);
          }
          return true;
        };
    byte[] sound = Arrays.copyOf(HighWaterMark.slot(1, 12), 12);
    assertThat(Damage.cutsThatPass(sound, trial))
        .as("filled up with zeros, it is a mark if its version is whole")
        .containsExactly(4, 5, 6, 7, 8, 9, 10, 11);
    assertThat(Damage.sweepAtRandom(sound, FILE_SEEDS, trial)).isPositive();
  }

  private Path markFile() {
    return folder.resolve("mark");
  }

  private void writeMark(byte[] first, byte[] second) throws IOException {
    ByteBuffer both = ByteBuffer.allocate(HighWaterMark.SLOT_SPACING + second.length);
    Files.write(markFile(), both.put(0, first).put(HighWaterMark.SLOT_SPACING, second).array());
  }

  private static boolean isRefused(Runnable decoding) {
    return isRefused("'a' is damaged", decoding);
  }

  private static boolean isRefused(String words, Runnable decoding) {
    try {
      decoding.run();
      return false;
    } catch (JournalException e) {
      assertThat(e.kind()).isEqualTo(JournalException.Kind.DAMAGED);
      assertThat(e).hasMessageContaining(words);
      return true;
    }
  }

  private static byte[] afterItsChecksum(byte[] covered) {
    return ByteBuffer.allocate(Integer.BYTES + covered.length)
        .putInt(checksum(covered))
        .put(covered)
        .array();
  }

  private static byte[] beforeItsChecksum(byte[] covered) {
    return ByteBuffer.allocate(covered.length + Integer.BYTES)
        .put(covered)
        .putInt(checksum(covered))
        .array();
  }

  private static int checksum(byte[] covered) {
    CRC32C checksum = new CRC32C();
    checksum.update(covered);
    return (int) checksum.getValue();
  }
}
