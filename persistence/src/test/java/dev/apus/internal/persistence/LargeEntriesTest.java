package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.failure.JournalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A record in a file of its own is as safe as one in LevelDB. */
class LargeEntriesTest {
  private static final int BYTES = LargeEntries.LEAST_BYTES;

  @TempDir Path folder;
  private LargeEntries large;

  @BeforeEach
  void writeRecordsTwoAndThreeOfTwoLedgers() throws IOException {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      Owner a = Owner.claim(journal, "a");
      Owner b = Owner.claim(journal, "b");
      for (long sequence = 2; sequence <= 3; sequence++) {
        a.append(Fixtures.payload(sequence, BYTES), 0, false);
        b.append(new byte[BYTES], 0, false);
      }
    }
    large = new LargeEntries(folder.resolve("records"));
  }

  @Test
  void aMissingFileIsDamage() throws IOException {
    Files.delete(large.fileOf("a", 2));
    assertDamaged("missing");
  }

  @Test
  void anyChangeToAFileIsDamage() throws IOException {
    Path file = large.fileOf("a", 2);
    byte[] sound = Files.readAllBytes(file);
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      for (int seed = 0; seed < 50; seed++) {
        Files.write(file, seed < 5 ? Arrays.copyOf(sound, seed) : Damage.to(sound, seed));
        Fixtures.assertFails(
            JournalException.Kind.DAMAGED, () -> journal.read("a", record -> {}), "'a' is damaged");
      }
    }
  }

  @Test
  void aCutFileIsDamage() throws IOException {
    Files.write(large.fileOf("a", 2), Arrays.copyOf(Files.readAllBytes(large.fileOf("a", 2)), 999));
    assertDamaged("checksum");
  }

  @Test
  void theFileOfAnotherLedgerIsDamage() throws IOException {
    Files.write(large.fileOf("a", 2), Files.readAllBytes(large.fileOf("b", 2)));
    assertDamaged("was changed");
  }

  @Test
  void aWriterThatWasShutOutReplacesNoFile() {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      Owner old = Owner.claim(journal, "a");
      old.append(Fixtures.payload(5, BYTES), 0, false);
      Owner.claim(journal, "a").append(Fixtures.payload(7, BYTES), 0, false);
      Fixtures.assertFails(
          JournalException.Kind.FENCED, () -> old.append(new byte[BYTES], 0, false), "taken over");

      List<LedgerRecord> records = new ArrayList<>();
      journal.read("a", records::add);
      assertThat(records).hasSize(4).allSatisfy(record -> Fixtures.assertPayload(record, BYTES));
    }
  }

  @Test
  void aFileThatACrashLeftIsNotReadAndIsCleanedAway() throws IOException {
    Files.write(large.fileOf("a", 4), new byte[BYTES]);
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      Owner owner = Owner.claim(journal, "a");
      assertThat(owner.texts()).hasSize(2);
      owner.append("last", 5);
    }
    assertThat(Fixtures.files(folder.resolve("records")))
        .containsExactly(large.fileOf("b", 2), large.fileOf("b", 3));
  }

  private void assertDamaged(String words) {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      Fixtures.assertFails(
          JournalException.Kind.DAMAGED,
          () -> journal.read("a", record -> {}),
          "'a' is damaged",
          words);
    }
  }
}
