package dev.apus.internal.persistence;

import static dev.apus.internal.persistence.Fixtures.assertFails;
import static dev.apus.internal.persistence.failure.JournalException.Kind.FENCED;
import static dev.apus.internal.persistence.failure.JournalException.Kind.REFUSED;
import static dev.apus.internal.persistence.failure.JournalException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.leveldb.Backend;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource(Fixtures.BACKENDS)
class LedgerTest {
  @Parameter Backend backend;
  @TempDir Path folder;
  private EmbeddedJournal journal;

  @BeforeEach
  void open() {
    journal = EmbeddedJournal.open(folder, backend);
  }

  @AfterEach
  void close() {
    journal.close();
  }

  private void reopen() {
    close();
    open();
  }

  @Test
  void aNewLedgerIsClaimedAndEmpty() {
    Owner owner = Owner.claim(journal, "new");

    assertThat(owner.claim()).isEqualTo(1);
    assertThat(owner.page()).isEqualTo(new Ledger.Replayed(List.of(), true));
    assertThat(journal.ledgerIds()).isEmpty();
  }

  @Test
  void recordsOutliveTheJournalAndClaimsAreNotShown() {
    assertThat(Owner.claim(journal, "a").append("one")).isEqualTo(2);
    assertThat(Owner.claim(journal, "a").append("")).isEqualTo(4);
    Owner.claim(journal, "a/longer name, ü").append("other");
    reopen();

    Owner owner = Owner.claim(journal, "a");
    assertThat(owner.claim()).isEqualTo(5);
    assertThat(owner.texts()).containsExactly("one", "");
    assertThat(journal.ledgerIds()).containsExactly("a", "a/longer name, ü");
  }

  @Test
  void pagesAreAboutAMegabyteButHoldAnyRecord() {
    Owner writer = Owner.claim(journal, "a");
    for (int kilobytes : new int[] {400, 400, 400, 5000, 400}) {
      writer.append(new byte[kilobytes << 10], 0, false);
    }

    Owner reader = Owner.claim(journal, "a");
    assertThat(List.of(reader.page(), reader.page(), reader.page()))
        .map(page -> page.records().size() + (page.last() ? " last" : ""))
        .containsExactly("3", "1", "1 last");
  }

  @Test
  void recordsAreWholeOnBothSidesOfAChunksEnd() {
    Owner writer = Owner.claim(journal, "a");
    List<byte[]> written = new ArrayList<>();
    for (int chunks : new int[] {1, 2, 128}) {
      for (int excess = -1; excess <= 1; excess++) {
        int length = chunks * Chunks.CHUNK_BYTES - JournalEntry.HEADER_BYTES + excess;
        written.add(Fixtures.payload(length, length));
      }
    }
    written.forEach(payload -> writer.append(payload, 0, false));

    List<byte[]> read = new ArrayList<>();
    Owner.claim(journal, "a").read(record -> read.add(record.payload()));
    assertThat(read).containsExactlyElementsOf(written);
  }

  @Test
  void commandsSentBeforeTheClaimAreAnsweredInOrder() {
    Owner.claim(journal, "a").append("one");
    Owner owner = new Owner(journal, "a");
    owner.tell(new Ledger.ReadMore());
    owner.tell(new Ledger.ReadMore());
    owner.tell(new Ledger.Append(new byte[1], 0, true));

    assertThat(owner.expect(Ledger.Claimed.class).sequence()).isEqualTo(3);
    assertThat(owner.expect(Ledger.Replayed.class).records()).hasSize(1);
    assertThat(owner.expect(Ledger.Replayed.class).records()).isEmpty();
    assertThat(owner.expect(Ledger.Appended.class).sequence()).isEqualTo(4);
  }

  @Test
  void keepFromIsCarriedThroughClaimsAndNeverFalls() {
    Owner owner = Owner.claim(journal, "a");
    owner.append("dropped");
    owner.append("kept", 3);
    Owner.claim(journal, "a");
    Owner.claim(journal, "a").append("later", 0);
    reopen();

    List<Long> sequences = new ArrayList<>();
    journal.read("a", record -> sequences.add(record.sequence()));
    assertThat(sequences).containsExactly(3L, 6L);
    assertThat(Owner.claim(journal, "a").texts()).containsExactly("kept", "later");
  }

  @Test
  void keepFromBeyondTheRecordIsRefused() {
    Owner owner = Owner.claim(journal, "a");
    owner.append("kept");

    assertFails(REFUSED, () -> owner.append("never", 4), "'a'", "keepFrom");
    assertThat(Owner.claim(journal, "a").texts()).containsExactly("kept");
  }

  @Test
  void aWriteThatArrivesAfterATakeoverIsRefused() {
    Owner stale = Owner.claim(journal, "total");
    stale.append("5");
    Owner successor = Owner.claim(journal, "total");
    assertThat(successor.texts()).containsExactly("5");
    successor.append("+10");

    assertFails(FENCED, () -> stale.append("+1"), "'total'", "another writer");
    assertThat(stale.stopped()).succeedsWithin(Duration.ofSeconds(30));
    reopen();
    assertThat(Owner.claim(journal, "total").texts()).containsExactly("5", "+10");
  }

  @Test
  void refusalsDoNotShutOutOtherLedgers() {
    Owner bystander = Owner.claim(journal, "bystander");
    List<Owner> stale = IntStream.range(0, 15).mapToObj(i -> Owner.claim(journal, "a")).toList();
    Owner.claim(journal, "a");
    stale.forEach(owner -> assertFails(FENCED, () -> owner.append("late"), "'a'"));

    assertThat(bystander.append("fine")).isEqualTo(2);
  }

  /** It could otherwise send a batch before the successor does, which would look like damage. */
  @Test
  void aReaderSeesNothingThatItsSuccessorWrote() {
    Owner.claim(journal, "a").append("old");
    Owner stale = Owner.claim(journal, "a");
    Owner.claim(journal, "a").append("new");

    assertThat(stale.texts()).containsExactly("old");
  }

  @Test
  void aReaderThatIsOvertakenIsFencedRatherThanDamaged() {
    Owner.claim(journal, "a").append("old");
    Owner stale = Owner.claim(journal, "a");
    Owner.claim(journal, "a").append("new", 5);

    assertFails(FENCED, stale::page, "'a'");
  }

  @Test
  void erasingKeepsOnlyTheFence() {
    Owner stale = Owner.claim(journal, "a");
    stale.append("gone");
    Owner.claim(journal, "a").erase();

    assertFails(FENCED, () -> stale.append("late"), "'a'");
    reopen();
    Owner owner = Owner.claim(journal, "a");
    assertThat(owner.claim()).isEqualTo(5);
    assertThat(owner.texts()).isEmpty();
    assertThat(journal.ledgerIds()).isEmpty();
  }

  @Test
  void ledgersThatWriteTogetherKeepTheirOwnRecords() {
    List<Owner> owners =
        IntStream.range(0, 16).mapToObj(i -> Owner.claim(journal, "" + i)).toList();
    for (int round = 0; round < 20; round++) {
      for (int i = 0; i < owners.size(); i++) {
        owners.get(i).tell(new Ledger.Append(new byte[] {(byte) i, (byte) round}, 0, i == round));
      }
      owners.forEach(owner -> owner.expect(Ledger.Appended.class));
    }
    reopen();

    for (int i = 0; i < owners.size(); i++) {
      int ledger = i;
      List<LedgerRecord> records = new ArrayList<>();
      journal.read("" + ledger, records::add);
      assertThat(records)
          .hasSize(20)
          .allSatisfy(r -> assertThat(r.payload()).containsExactly(ledger, (int) r.sequence() - 2));
    }
  }

  @Test
  void aClosedJournalFailsItsLedgers() {
    Owner owner = Owner.claim(journal, "a");
    journal.close();

    assertFails(UNAVAILABLE, () -> owner.append("late"), "closed");
    assertFails(UNAVAILABLE, () -> journal.read("a", record -> {}), "closed");
  }
}
