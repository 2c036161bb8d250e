package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Journal;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SinkLedgerTest {
  private static final int EPOCHS = 20;

  @TempDir Path folder;

  @Test
  void aSinkKeepsNoRecordFromBeforeItsLastCheckpoint() {
    ListSource<Integer> numbers = ListSource.following(Codec.INT).add("p0", List.of());
    Results<Integer> results = new Results<>(Codec.INT);
    Pipeline pipeline = Pipeline.named("job").parallelism(1);
    pipeline.source("numbers", numbers).rebalance().sink("results", results.sink());
    try (Engine engine = Engine.embedded(folder)) {
      engine.start(pipeline);
      for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        int expected = epoch;
        numbers.add("p0", List.of(epoch));
        await().pollInterval(Duration.ofMillis(5)).until(() -> results.size() == expected);
      }
    }

    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      assertThat(journal.ledgerIds())
          .filteredOn(id -> id.endsWith("/results/0"))
          .map(journal::range)
          .singleElement()
          .extracting(Journal.Range::first)
          .satisfies(first -> assertThat(first).isGreaterThan(EPOCHS));
    }
  }
}
