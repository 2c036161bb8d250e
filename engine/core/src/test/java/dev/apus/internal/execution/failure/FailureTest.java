package dev.apus.internal.execution.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.failure.JournalFailures;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A journal in a database is waited for, but not what fails on this side of it. */
class FailureTest {
  @Test
  void aSpillStoreThatFailsIsTriedOnlyAFewTimes() {
    IOException cause = new IOException("Read-only file system");

    assertThat(outlookOf(JournalFailures.explainSpill(Path.of("spill"), cause)))
        .isEqualTo(FailureReport.Outlook.RETRYABLE);
  }

  @Test
  void aLackOfHeapStopsTheJob() {
    assertThat(
            outlookOf(
                JournalFailures.explain("Ledger 'a'", new OutOfMemoryError("Java heap space"))))
        .isEqualTo(FailureReport.Outlook.FATAL);
  }

  private static FailureReport.Outlook outlookOf(Throwable cause) {
    return FailureReport.of("subtask", cause).onSharedJournal().outlook();
  }
}
