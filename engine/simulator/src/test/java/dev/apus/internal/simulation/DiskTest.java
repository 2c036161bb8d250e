package dev.apus.internal.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.LedgerRecord;
import org.junit.jupiter.api.Test;

/** The simulated disk keeps the promises that {@code LedgerTest} holds a real one to. */
class DiskTest {
  private final Disk disk = new Disk();

  @Test
  void aReaderSeesNothingThatItsSuccessorWrote() {
    long first = append(claim());
    Disk.Claim stale = claim();
    append(claim());

    assertThat(stale.records()).extracting(LedgerRecord::sequence).containsExactly(first);
  }

  private Disk.Claim claim() {
    Disk.Claim claim = disk.claim("a");
    assertThat(claim.land()).isTrue();
    return claim;
  }

  private static long append(Disk.Claim claim) {
    assertThat(claim.append(new byte[0], 0).getAsBoolean()).isTrue();
    return claim.sequence + 1;
  }
}
