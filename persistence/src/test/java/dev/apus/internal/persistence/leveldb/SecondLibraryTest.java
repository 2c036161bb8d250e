package dev.apus.internal.persistence.leveldb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SecondLibraryTest {
  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void spillStoresShareOneCopyOfTheLibraryAndJournalsAnother(@TempDir Path folder)
      throws IOException {
    Backend backend = Backend.best();
    try (LevelDb journal = LevelDb.open(backend, folder.resolve("journal"), true);
        LevelDb one = LevelDb.forLookups(backend, folder.resolve("one"));
        LevelDb other = LevelDb.forLookups(backend, folder.resolve("other"))) {
      for (LevelDb database : new LevelDb[] {journal, one, other}) {
        KeyValueBatch batch = new KeyValueBatch();
        batch.put(new byte[] {1}, new byte[] {2});
        database.write(batch, false);
        database.compactAll();
        assertThat(database.get(new byte[] {1})).containsExactly(2);
      }

      assertThat(
              Files.readAllLines(Path.of("/proc/self/maps")).stream()
                  .filter(mapping -> mapping.contains("libleveldbjni"))
                  .map(mapping -> mapping.substring(mapping.indexOf('/')))
                  .distinct())
          .hasSize(2);
    }
  }
}
