package dev.apus.internal.persistence.leveldb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogNamesTest {
  @Test
  void eachNewLogIsSyncedOnceHoweverSoonItFollows(@TempDir Path directory) throws IOException {
    LogNames names = new LogNames(directory);
    for (int number = 0; number < 50; number++) {
      Files.createFile(directory.resolve(number + ".log"));
      assertThat(names.syncNew()).isTrue();

      Files.createFile(directory.resolve(number + ".sst"));
      assertThat(names.syncNew()).isFalse();
    }
  }
}
