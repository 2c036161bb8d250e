package dev.apus.internal.persistence.leveldb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DatabaseTest {
  @TempDir Path directory;

  @ParameterizedTest
  @MethodSource(Fixtures.BACKENDS)
  void theManifestDoesNotGrowWithTheAgeOfTheProcess(Backend backend) throws IOException {
    // The manifest quotes keys, so a long one makes it grow in a few compactions.
    byte[] key = new byte[50_000];
    Arrays.fill(key, (byte) 1);
    try (LevelDb database = LevelDb.open(backend, directory, true)) {
      byte[] value = {0};
      while (Files.size(LevelDbManifest.locate(directory)) < 1_200_000) {
        value = new byte[] {(byte) (value[0] + 1)};
        KeyValueBatch batch = new KeyValueBatch();
        batch.put(key, value);
        database.write(batch, true);
        database.compactAll();
      }

      database.trimBookkeeping();

      assertThat(Files.size(LevelDbManifest.locate(directory))).isLessThan(600_000);
      assertThat(database.get(key)).isEqualTo(value);
    }
  }
}
