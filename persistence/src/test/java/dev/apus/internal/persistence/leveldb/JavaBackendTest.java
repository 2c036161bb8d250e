package dev.apus.internal.persistence.leveldb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.internal.persistence.Fixtures;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Where the pure-Java port falls short. */
class JavaBackendTest {
  private static final byte[] KEY = {1};

  @TempDir Path directory;

  @Test
  void itRunsOnACurrentGuava() throws IOException {
    Properties guava = new Properties();
    try (InputStream in =
        getClass().getResourceAsStream("/META-INF/maven/com.google.guava/guava/pom.properties")) {
      guava.load(in);
    }

    assertThat(Integer.parseInt(guava.getProperty("version").split("\\.")[0]))
        .isGreaterThanOrEqualTo(33);
  }

  @Test
  void aLocaleWithOtherDigitsIsRefusedWithAWayOnThatWorks() throws IOException {
    Locale before = Locale.getDefault(Locale.Category.FORMAT);
    try {
      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("fa"));
      assertThatThrownBy(() -> Fixtures.open(directory, Backend.pureJava()))
          .hasMessageContaining("u-nu-latn");

      Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("fa-u-nu-latn"));
      Fixtures.open(directory, Backend.pureJava()).close();
      Fixtures.open(directory, Backend.best()).close();
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, before);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void deletedTablesGiveTheirDiskBackWithoutACollection() throws IOException {
    try (LevelDb database = open()) {
      for (int value = 0; value < 3; value++) {
        put(database, value);
        database.compactAll();
      }

      database.trimBookkeeping();

      assertThat(openFiles()).isNotEmpty().noneMatch(file -> file.endsWith("(deleted)"));
      assertThat(database.get(KEY)).containsExactly(2);
    }
  }

  @Test
  void aReaderThatIsInterruptedClosesNoTableForTheOthers() throws IOException {
    try (LevelDb database = open()) {
      put(database, 7);
      database.compactAll();

      Thread.currentThread().interrupt();
      try {
        assertThat(database.page(KEY, LevelDb.after(KEY), 1)).hasSize(1);
      } finally {
        assertThat(Thread.interrupted()).isTrue();
      }

      assertThat(database.get(KEY)).containsExactly(7);
    }
  }

  @Test
  void afterAFailedCompactionItFailsUntilItIsOpenedAgainAndHasLostNothing() throws IOException {
    try (LevelDb database = open()) {
      put(database, 1);
      // The next tables cannot be created.
      for (int number = 1; number < 10; number++) {
        Files.createDirectory(directory.resolve("00000" + number + ".sst"));
      }
      database.compactAll();

      assertThatThrownBy(() -> put(database, 2)).hasMessageContaining(".sst");
    }
    try (LevelDb database = open()) {
      assertThat(database.get(KEY)).containsExactly(1);
    }
  }

  private LevelDb open() throws IOException {
    return LevelDb.open(Backend.pureJava(), directory, true);
  }

  private static void put(LevelDb database, int value) throws IOException {
    KeyValueBatch batch = new KeyValueBatch();
    batch.put(KEY, new byte[] {(byte) value});
    database.write(batch, true);
  }

  private List<String> openFiles() throws IOException {
    List<String> files = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      try {
        files.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // Such as the one that listed them.
      }
    }
    String root = directory.toRealPath().toString();
    return files.stream().filter(file -> file.startsWith(root)).toList();
  }
}
