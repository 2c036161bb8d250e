package dev.apus.internal.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.leveldb.Backend;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitterTest {
  @TempDir Path folder;

  @Test
  void aWriteThatRunsOutOfMemoryLeavesNobodyWaitingAndNothingStored() throws IOException {
    HighWaterMark.create(folder.resolve("mark"));
    try (HighWaterMark mark = HighWaterMark.open(folder.resolve("mark"));
        LevelDb database = LevelDb.open(Backend.best(), folder.resolve("journal"), true)) {
      Heads heads = Heads.load(database, 0, "It");
      Cleaner cleaner = new Cleaner(database, new LargeEntries(folder), heads, "It");
      try (GroupCommitter committer = new GroupCommitter(heads, mark, cleaner, "It")) {
        GroupCommitter.BatchUpdate sound = (head, batch) -> new Head(1, 1, 0, 0);
        GroupCommitter.BatchUpdate failing =
            (head, batch) -> {
              throw new OutOfMemoryError("Java heap space");
            };
        List<CompletableFuture<Head>> writes =
            List.of(
                committer.submit("before", false, sound),
                committer.submit("failing", false, failing),
                committer.submit("after", false, sound));

        committer.start();

        for (CompletableFuture<Head> write : writes) {
          assertThat(write)
              .failsWithin(Duration.ofSeconds(30))
              .withThrowableThat()
              .withMessageContaining("Java heap space");
        }
      }
      assertThat(heads.all()).isEmpty();
    }
  }
}
