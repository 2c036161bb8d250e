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
        .isEqualTo(Failure.Outlook.RETRYABLE);
  }

  @Test
  void aLackOfHeapStopsTheJob() {
    assertThat(
            outlookOf(
                JournalFailures.explain("Ledger 'a'", new OutOfMemoryError("Java heap space"))))
        .isEqualTo(Failure.Outlook.FATAL);
  }

  private static Failure.Outlook outlookOf(Throwable cause) {
    return Failure.of("subtask", cause).onSharedJournal().outlook();
  }
}
