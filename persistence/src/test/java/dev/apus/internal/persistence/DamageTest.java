package dev.apus.internal.persistence;

import static dev.apus.internal.persistence.Fixtures.assertFails;
import static dev.apus.internal.persistence.failure.JournalException.Kind.DAMAGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.leveldb.Backend;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import dev.apus.internal.persistence.spill.SpillStores;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource(Fixtures.BACKENDS)
class DamageTest {
  private static final int SEEDS = Integer.getInteger("damage.seeds", 200);
  private static final String MARK = "apus.high-water";

  @Parameter Backend backend;
  @TempDir Path temporary;
  private Path folder;

  @BeforeEach
  void chooseFolder() {
    folder = temporary.resolve("state");
  }

  @Test
  void damageToAnyFileGivesAnErrorOrTheRightRecords() throws IOException {
    writeTablesAndALog();
    Map<String, List<String>> expected =
        contents(Fixtures.copy(folder, temporary.resolve("sound")));
    assertThat(expected).containsOnlyKeys("a", "b", "only-0", "only-1", "only-2");

    int refused = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Path copy = Fixtures.copy(folder, temporary.resolve("copy"));
      List<Path> files = Fixtures.files(copy);
      Path file = files.get(seed % files.size());
      damage(file, new Random(seed * 0x9E3779B97F4A7C15L));
      refused += isRefused(copy, expected, "seed " + seed + ", " + file.getFileName()) ? 1 : 0;
      SpillStores.discard(copy);
    }
    assertThat(refused).isBetween(SEEDS / 3, SEEDS - 1);
  }

  /** A head is left out: see {@link DecodersTest} for how far one can be checked. */
  @Test
  void damageBehindLevelDbsChecksumsGivesAnErrorOrTheRightRecords() throws IOException {
    try (EmbeddedJournal journal = open(folder)) {
      Owner owner = Owner.claim(journal, "a");
      for (int bytes : new int[] {10, 2 * Chunks.CHUNK_BYTES, LargeEntries.LEAST_BYTES, 0}) {
        owner.append(Fixtures.payload(bytes, bytes), 0, false);
      }
    }
    Map<String, List<String>> expected = contents(folder);
    List<LevelDb.Entry> stored;
    try (LevelDb database = LevelDb.open(backend, folder.resolve("journal"), false)) {
      stored = database.page(JournalKeys.TALLY, new byte[] {4}, Integer.MAX_VALUE);
    }

    int refused = 0;
    for (int seed = 0; seed < SEEDS / 5; seed++) {
      LevelDb.Entry entry = stored.get(seed / 2 % stored.size());
      // The first byte stays, since LevelDB's least and greatest keys are reserved.
      byte[] key = seed % 2 == 0 ? entry.key() : Arrays.copyOf(entry.key(), 1 + seed % 21);
      byte[] value = seed % 2 == 0 ? Damage.to(entry.value(), seed) : entry.value();
      tamper(batch -> replace(batch, entry.key(), key, value));
      refused += isRefused(folder, expected, "seed " + seed) ? 1 : 0;
      tamper(batch -> replace(batch, key, entry.key(), entry.value()));
    }
    assertThat(refused).isGreaterThan(SEEDS / 10);
    assertThat(contents(folder)).isEqualTo(expected);
  }

  @Test
  void aFolderThatKeptOnlyItsLargeRecordsIsNotTakenForANewOne() throws IOException {
    try (EmbeddedJournal journal = open(folder)) {
      Owner.claim(journal, "a").append(new byte[LargeEntries.LEAST_BYTES], 0, false);
    }
    SpillStores.discard(folder.resolve("journal"));
    Files.delete(folder.resolve(MARK));

    assertOpeningFails(folder, MARK + " is missing");
  }

  @Test
  void aBadChecksumNamesTheLedger() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    byte[] stored = record(4).encode();
    stored[stored.length - 1] ^= 1;
    tamper(batch -> batch.put(JournalKeys.entry("a", 4), stored));

    assertReadingFails("'a' is damaged", "checksum");
  }

  @Test
  void aGapIsNotSkipped() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    tamper(batch -> batch.delete(JournalKeys.entry("a", 5)));

    assertReadingFails("'a' is damaged", "record 5 is missing");
  }

  @Test
  void aLostFirstRecordIsNotTakenForCleaning() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    tamper(batch -> batch.delete(JournalKeys.entry("a", 3)));

    assertReadingFails("'a' is damaged", "record 3 is missing");
  }

  @Test
  void aLostLastRecordIsNoticed() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    tamper(batch -> batch.delete(JournalKeys.entry("a", 6)));

    assertReadingFails("'a' is damaged", "record 6 is missing");
  }

  @Test
  void aLostLedgerIsNotTakenForANewOne() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    tamper(batch -> batch.delete(JournalKeys.head("a")));

    assertOpeningFails(folder, "earlier writes are missing");
  }

  @Test
  void aRecordInANewerFormatAsksForAnUpgrade() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    ByteBuffer stored = ByteBuffer.wrap(record(4).encode()).put(Integer.BYTES, (byte) 2);
    CRC32C checksum = new CRC32C();
    checksum.update(stored.duplicate().position(Integer.BYTES));
    stored.putInt(0, (int) checksum.getValue());
    tamper(batch -> batch.put(JournalKeys.entry("a", 4), stored.array()));

    assertReadingFails("'a'", "version 2", "upgrade");
  }

  @Test
  void aFolderInANewerFormatAsksForAnUpgrade() throws IOException {
    writeRecordsTwoToSixKeepingFromThree();
    rewrite(
        folder.resolve(MARK),
        bytes -> ByteBuffer.wrap(bytes).put(HighWaterMark.slot(2, 0)).array());

    assertOpeningFails(folder, folder.toString(), "version 2", "upgrade");
  }

  @Test
  void aTornLastWriteIsNotDamage() throws IOException {
    byte[] markBefore;
    try (EmbeddedJournal journal = open(folder)) {
      Owner owner = Owner.claim(journal, "a");
      owner.append(new byte[] {'1'}, 0, true);
      markBefore = Files.readAllBytes(folder.resolve(MARK));
      owner.append(Fixtures.payload(3, 100_000), 0, false);
    }
    Files.write(folder.resolve(MARK), markBefore);

    for (int kept : new int[] {1_000, 32_768, 32_771, 65_536, 99_000}) {
      for (int zeros : new int[] {0, 200_000}) {
        Path copy = Fixtures.copy(folder, temporary.resolve(kept + "+" + zeros));
        rewrite(log(copy), bytes -> Arrays.copyOf(Arrays.copyOf(bytes, kept), kept + zeros));
        try (EmbeddedJournal journal = open(copy)) {
          assertThat(Owner.claim(journal, "a").texts()).containsExactly("1");
        }
      }
    }
  }

  @Test
  void damageBeforeALaterWriteIsNotTakenForATear() throws IOException {
    open(folder).close();
    byte[] markBefore = Files.readAllBytes(folder.resolve(MARK));
    try (EmbeddedJournal journal = open(folder)) {
      Owner owner = Owner.claim(journal, "a");
      owner.append(Fixtures.payload(2, 10_000), 0, false);
      owner.append("later");
    }
    Files.write(folder.resolve(MARK), markBefore);
    rewrite(log(folder), bytes -> ByteBuffer.wrap(bytes).putLong(5_000, 0).array());

    assertOpeningFails(folder, "damaged", ".log has a bad checksum");
  }

  @Test
  void theLossOfASealedRecordIsDetectedAtOnce() throws IOException {
    try (EmbeddedJournal journal = open(folder)) {
      Owner.claim(journal, "a").append(Fixtures.payload(2, 10_000), 0, true);

      assertLostTailIsDetectedIn(Fixtures.copy(folder, temporary.resolve("crashed")));
    }
  }

  @Test
  void theLossOfAnyRecordIsDetectedAMomentLater() {
    try (EmbeddedJournal journal = open(folder)) {
      Owner.claim(journal, "a").append(Fixtures.payload(2, 10_000), 0, false);

      await()
          .untilAsserted(
              () ->
                  assertLostTailIsDetectedIn(
                      Fixtures.copy(folder, Files.createTempDirectory(temporary, "crashed"))));
    }
  }

  private boolean isRefused(Path state, Map<String, List<String>> expected, String trial) {
    try {
      assertThat(contents(state)).as(trial).isEqualTo(expected);
      return false;
    } catch (JournalException e) {
      assertThat(e.kind()).as("%s: %s", trial, e).isEqualTo(DAMAGED);
      assertThat(e).as(trial).hasMessageContaining("damaged");
      return true;
    }
  }

  private static void replace(KeyValueBatch batch, byte[] oldKey, byte[] key, byte[] value) {
    batch.delete(oldKey);
    batch.put(key, value);
  }

  private void assertLostTailIsDetectedIn(Path crashed) throws IOException {
    rewrite(log(crashed), bytes -> Arrays.copyOf(bytes, 5_000));
    assertOpeningFails(crashed, "damaged", "the latest writes are missing");
  }

  /** Each open turns the last session's log into a table, and the first is compacted too. */
  private void writeTablesAndALog() throws IOException {
    for (int session = 0; session < 3; session++) {
      try (EmbeddedJournal journal = open(folder)) {
        Owner.claim(journal, "only-" + session).append("once");
        for (String id : List.of("a", "b")) {
          Owner owner = Owner.claim(journal, id);
          for (int i = 1; i <= 12; i++) {
            long keepFrom = id.equals("b") ? owner.claim() : 0;
            owner.append(Fixtures.payload(owner.claim() + i, 40 * i * i), keepFrom, false);
          }
        }
      }
      if (session == 0) {
        try (LevelDb database = LevelDb.open(backend, folder.resolve("journal"), false)) {
          database.compactAll();
        }
      }
    }
  }

  private static void damage(Path file, Random random) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    if (bytes.length == 0 || random.nextInt(8) == 0) {
      Files.delete(file);
      return;
    }
    int at = random.nextInt(bytes.length);
    // Footers and last records deserve more than their share of the hits.
    int nearEnd = bytes.length - 1 - at % 64;
    switch (random.nextInt(6)) {
      case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      case 1 -> bytes[nearEnd] ^= (byte) (1 << random.nextInt(8));
      case 2 -> bytes = Arrays.copyOf(bytes, at);
      case 3 -> bytes = Arrays.copyOf(bytes, nearEnd);
      case 4 -> Arrays.fill(bytes, at, Math.min(at + 4096, bytes.length), (byte) 0);
      default -> {
        for (int i = bytes.length / 4; i < 3 * bytes.length / 4; i += 997) {
          bytes[i] ^= 4;
        }
      }
    }
    Files.write(file, bytes);
  }

  private Map<String, List<String>> contents(Path state) {
    Map<String, List<String>> contents = new TreeMap<>();
    try (EmbeddedJournal journal = open(state)) {
      for (String id : journal.ledgerIds()) {
        List<String> digests = new ArrayList<>();
        journal.read(id, r -> digests.add(r.sequence() + ":" + Arrays.hashCode(r.payload())));
        contents.put(id, digests);
      }
    }
    return contents;
  }

  private void writeRecordsTwoToSixKeepingFromThree() {
    try (EmbeddedJournal journal = open(folder)) {
      Owner owner = Owner.claim(journal, "a");
      for (int sequence = 2; sequence <= 6; sequence++) {
        owner.append("record", Math.min(sequence, 3));
      }
    }
  }

  private static JournalEntry record(long sequence) {
    return new JournalEntry(JournalEntry.Kind.RECORD, sequence, 1, 3, false, new byte[9]);
  }

  /** Makes a change that LevelDB's own checksums vouch for. */
  private void tamper(Consumer<KeyValueBatch> change) throws IOException {
    try (LevelDb database = LevelDb.open(backend, folder.resolve("journal"), false)) {
      KeyValueBatch batch = new KeyValueBatch();
      change.accept(batch);
      database.write(batch, true);
    }
  }

  private void assertReadingFails(String... words) {
    try (EmbeddedJournal journal = open(folder)) {
      assertFails(DAMAGED, () -> journal.read("a", record -> {}), words);
      assertFails(DAMAGED, () -> Owner.claim(journal, "a").texts(), words);
    }
  }

  /** Twice, since a refusal must neither repair the folder nor leave it locked. */
  private void assertOpeningFails(Path state, String... words) {
    assertFails(DAMAGED, () -> open(state).close(), words);
    assertFails(DAMAGED, () -> open(state).close(), words);
  }

  private EmbeddedJournal open(Path state) {
    return EmbeddedJournal.open(state, backend);
  }

  private static Path log(Path state) throws IOException {
    return Fixtures.fileEndingIn(".log", state);
  }

  private static void rewrite(Path file, UnaryOperator<byte[]> change) throws IOException {
    Files.write(file, change.apply(Files.readAllBytes(file)));
  }
}
