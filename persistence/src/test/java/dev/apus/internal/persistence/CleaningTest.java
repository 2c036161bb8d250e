package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.internal.persistence.leveldb.Backend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CleaningTest {
  private static final int MB = 1 << 20;

  @TempDir Path folder;

  /** Each record stands for a commit of 5,000 updates of 20 bytes. */
  @ParameterizedTest
  @MethodSource(Fixtures.BACKENDS)
  void theFolderFollowsWhatIsKeptThroughTenMillionUpdates(Backend backend) {
    int recordBytes = 100_000;
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder, backend)) {
      Owner.claim(journal, "quiet").append("written once");
      List<Owner> owners = List.of(Owner.claim(journal, "a"), Owner.claim(journal, "b"));
      for (long sequence = 2; sequence <= 1001; sequence++) {
        byte[] payload = Fixtures.payload(sequence, recordBytes);
        Ledger.Append append = new Ledger.Append(payload, sequence - 9, false);
        owners.forEach(owner -> owner.tell(append));
        owners.forEach(owner -> owner.expect(Ledger.Appended.class));
      }
      awaitSizeBelow(12 * MB);
    }

    // Each implementation has to read the tables of the other.
    Backend other = backend.isNative() ? Backend.pureJava() : Backend.best();
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder, other)) {
      List<LedgerRecord> kept = new ArrayList<>();
      Owner.claim(journal, "b").read(kept::add);
      assertThat(kept).hasSize(10).allSatisfy(r -> Fixtures.assertPayload(r, recordBytes));
      assertThat(Owner.claim(journal, "quiet").texts()).containsExactly("written once");
    }
  }

  @ParameterizedTest
  @MethodSource(Fixtures.BACKENDS)
  void erasingGivesTheDiskBackWithoutFurtherWrites(Backend backend) {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder, backend)) {
      Owner owner = Owner.claim(journal, "a");
      for (int i = 0; i < 48; i++) {
        owner.append(new byte[MB], 0, false);
      }
      assertThat(Fixtures.size(folder)).isGreaterThan(40 * MB);

      owner.erase();
      awaitSizeBelow(5 * MB);
    }
  }

  @ParameterizedTest
  @MethodSource(Fixtures.BACKENDS)
  void aSnapshotKeepsWhatItHasYetToReadAndNoMore(Backend backend) {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder, backend)) {
      List<Owner> owners = List.of(Owner.claim(journal, "job/a"), Owner.claim(journal, "job/b"));
      for (long sequence = 2; sequence < 42; sequence++) {
        byte[] payload = Fixtures.payload(sequence, MB);
        owners.forEach(owner -> owner.append(payload, 0, false));
      }

      List<LedgerRecord> kept =
          journal.withSnapshot(
              "job/",
              snapshot -> {
                owners.forEach(Owner::erase);
                snapshot.forEachPage("job/a", page -> {});
                awaitSizeBelow(50 * MB);
                List<LedgerRecord> records = new ArrayList<>();
                snapshot.forEachPage("job/b", page -> records.addAll(LedgerRecord.among(page)));
                return records;
              });

      assertThat(kept).hasSize(40).allSatisfy(record -> Fixtures.assertPayload(record, MB));
      awaitSizeBelow(5 * MB);
    }
  }

  private void awaitSizeBelow(long bytes) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(() -> assertThat(Fixtures.size(folder)).isLessThan(bytes));
  }
}
