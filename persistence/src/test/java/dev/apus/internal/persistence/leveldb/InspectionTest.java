package dev.apus.internal.persistence.leveldb;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.Damage;
import dev.apus.internal.persistence.Fixtures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The readers of LevelDB's files, on real files that are damaged behind their checksums too. */
class InspectionTest {
  private static final int SEEDS = 500;
  private static final int FOOTER_BYTES = 48;
  private static final byte WHOLE = 1;

  @TempDir Path directory;
  private Path tableFile;
  private byte[] table;

  @BeforeEach
  void writeATableOfSeveralBlocks() throws IOException {
    try (LevelDb database = LevelDb.forLookups(Backend.best(), directory)) {
      for (int round = 0; round < 2; round++) {
        KeyValueBatch batch = new KeyValueBatch();
        for (int key = 1; key <= 8; key++) {
          batch.put(new byte[] {(byte) key}, Fixtures.payload(key, 300));
        }
        database.write(batch, false);
        database.compactAll();
      }
    }
    tableFile = Fixtures.fileEndingIn(".sst", directory);
    table = Files.readAllBytes(tableFile);
  }

  @Test
  void thePointerToTheManifest() throws IOException {
    Path pointer = directory.resolve(LevelDbManifest.POINTER);
    assertThat(Damage.sweep(Files.readAllBytes(pointer), SEEDS, bytes -> isRefused(pointer, bytes)))
        .isOne();
  }

  @Test
  void theRecordsOfAManifestBehindARepairedChecksum() throws IOException {
    Path manifest = LevelDbManifest.locate(directory);
    ByteArrayOutputStream edits = new ByteArrayOutputStream();
    edits.write(WHOLE);
    LogFile.read(manifest, edit -> edits.writeBytes(edit.array()));

    // A cut between two fields may leave a sound edit, and the backends write different fields.
    double refused =
        Damage.sweepAtRandom(
            edits.toByteArray(), 4 * SEEDS, typed -> isRefused(manifest, asLogFragment(typed)));

    assertThat(refused).isGreaterThan(0.5);
  }

  @Test
  void aLogIsRefusedOrCutButNeverMisread() {
    List<byte[]> records =
        List.of(new byte[] {WHOLE, 10}, new byte[] {WHOLE, 20, 20}, new byte[] {WHOLE, 30});
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    NavigableMap<Integer, Integer> contentUpTo = new TreeMap<>(Map.of(0, 0));
    for (byte[] typed : records) {
      log.writeBytes(asLogFragment(typed));
      contentUpTo.put(log.size(), contentUpTo.lastEntry().getValue() + typed.length - 1);
    }
    Path file = directory.resolve("000099.log");
    Damage.Trial trial =
        bytes -> {
          Files.write(file, bytes);
          ByteArrayOutputStream read = new ByteArrayOutputStream();
          try {
            long intactBytes = LogFile.read(file, record -> read.writeBytes(record.array()));
            assertThat(Arrays.copyOf(bytes, (int) intactBytes))
                .isEqualTo(Arrays.copyOf(log.toByteArray(), (int) intactBytes));
            int damagedAt = Arrays.mismatch(bytes, log.toByteArray());
            Map.Entry<Integer, Integer> whole =
                contentUpTo.floorEntry(damagedAt < 0 ? log.size() : damagedAt);
            assertThat(intactBytes).isEqualTo(whole.getKey().longValue());
            assertThat(read.toByteArray())
                .as("every record before the damage")
                .isEqualTo(Arrays.copyOf(new byte[] {10, 20, 20, 30}, whole.getValue()));
            return false;
          } catch (CorruptionException e) {
            assertThat(e).hasMessageStartingWith("000099.log has");
            return true;
          }
        };
    assertThat(Damage.cutsThatPass(log.toByteArray(), trial))
        .as("a crash may cut a log anywhere")
        .hasSize(log.size());
    assertThat(Damage.sweepAtRandom(log.toByteArray(), SEEDS, trial)).isPositive();
  }

  /**
   * The manifest's word for its size is not relied on. Only the footer's padding goes unchecked.
   */
  @Test
  void aTable() {
    assertThat(Damage.sweep(table, SEEDS, this::isRefusedAsTable)).isGreaterThan(0.9);
  }

  @Test
  void theFooterOfATableEvenWithNothingBeforeIt() {
    byte[] blocks = Arrays.copyOf(table, table.length - FOOTER_BYTES);
    Damage.Trial trial =
        footer -> {
          assertThat(isRefusedAsTable(footer)).isTrue();
          return isRefusedAsTable(join(blocks, footer));
        };
    assertThat(Damage.sweep(footer(), SEEDS, trial)).isGreaterThan(0.5);
  }

  @Test
  void theIndexOfATableBehindARepairedChecksum() throws IOException {
    VarintReader handles = new VarintReader(tableFile, "footer", ByteBuffer.wrap(footer()));
    long filtersAt = handles.number();
    long filtersBytes = handles.number();
    int indexAt = (int) handles.number();
    byte[] indexAndType = Arrays.copyOfRange(table, indexAt, indexAt + (int) handles.number() + 1);
    Damage.Trial trial =
        covered -> {
          ByteBuffer footer = ByteBuffer.wrap(footer());
          for (long number :
              List.of(filtersAt, filtersBytes, (long) indexAt, Math.max(0L, covered.length - 1))) {
            // As a varint of two bytes.
            footer.put((byte) (number | 0x80)).put((byte) (number >> 7));
          }
          return isRefusedAsTable(
              join(Arrays.copyOf(table, indexAt), covered, checksumOf(covered), footer.array()));
        };
    assertThat(Damage.sweep(indexAndType, 4 * SEEDS, trial)).isGreaterThan(0.5);
  }

  private byte[] footer() {
    return Arrays.copyOfRange(table, table.length - FOOTER_BYTES, table.length);
  }

  private boolean isRefused(Path file, byte[] content) throws IOException {
    Files.write(file, content);
    try {
      Inspection.prepare(directory, Backend.pureJava());
      return false;
    } catch (CorruptionException e) {
      assertThat(e).hasMessageMatching("(CURRENT|MANIFEST-[0-9]+|[0-9]+\\.(sst|log)) .+");
      return true;
    }
  }

  private boolean isRefusedAsTable(byte[] content) throws IOException {
    Files.write(tableFile, content);
    try {
      TableFile.verify(tableFile, content.length);
      return false;
    } catch (CorruptionException e) {
      assertThat(e).hasMessageStartingWith(tableFile.getFileName() + " has");
      return true;
    }
  }

  /** Takes a type, followed by what the fragment holds. */
  private static byte[] asLogFragment(byte[] typed) {
    int length = typed.length - 1;
    return join(checksumOf(typed), new byte[] {(byte) length, (byte) (length >> 8)}, typed);
  }

  private static byte[] checksumOf(byte[] covered) {
    int checksum = Checksums.masked(ByteBuffer.wrap(covered));
    return ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(checksum).array();
  }

  private static byte[] join(byte[]... pieces) {
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    Arrays.stream(pieces).forEach(whole::writeBytes);
    return whole.toByteArray();
  }
}
