package dev.apus.internal.persistence.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.Damage;
import dev.apus.internal.persistence.Fixtures;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.leveldb.Backend;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Damage to a spill store that is in use gives the right value, or asks for a restart. */
class SpillDamageTest {
  private static final int VALUE_BYTES = 130;
  private static final int VALUES_PER_FILE = 4;

  private final Backend backend = Backend.best();
  @TempDir Path folder;
  private SpillStore index;

  @Test
  void thePlaceOfAValue() {
    try (SpillStore store = filled()) {
      Damage.Trial trial =
          entry -> {
            index.put(key(0), entry);
            // Only LevelDB's checksums vouch for a value that is in the index itself.
            boolean seemsInline = entry.length > 0 && entry[0] == 0;
            return !seemsInline && isRefused(() -> assertHas(store, 0));
          };
      assertThat(Damage.sweep(index.get(key(0)), 1000, trial)).isGreaterThan(0.9);
    }
  }

  @Test
  void aFileOfValuesThatIsReadAndEmptied() throws IOException {
    Path file = folder.resolve("store/0.values");
    byte[] sound;
    try (SpillStore store = filled()) {
      assertHas(store, 0);
      sound = Files.readAllBytes(file);
    }
    Damage.Trial trial =
        bytes -> {
          try (SpillStore store = filled()) {
            Files.write(file, bytes);
            return isRefused(
                () -> {
                  for (int i = 1; i < 4 * VALUES_PER_FILE; i++) {
                    put(store, 1 + i % VALUES_PER_FILE);
                  }
                  assertThat(file).doesNotExist();
                  assertHas(store, 0);
                });
          }
        };
    assertThat(Damage.cutsThatPass(sound, trial))
        .as("only the last value is replaced before the file is emptied")
        .hasSize(VALUE_BYTES)
        .startsWith(sound.length - VALUE_BYTES);
    assertThat(Damage.sweepAtRandom(sound, 300, trial)).isPositive();
  }

  /** The pure-Java port verifies no table. */
  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void damageThatLevelDbFindsDoesNotCondemnTheJournal() throws IOException {
    try (SpillStore store = new LevelDbSpillStore(backend, folder)) {
      for (int i = 0; i < 16; i++) {
        store.put(key(i), new byte[1 << 20]);
      }
      Path table = Fixtures.fileEndingIn(".sst", folder);
      try (RandomAccessFile file = new RandomAccessFile(table.toFile(), "rw")) {
        file.seek(1000);
        file.write(1);
      }

      assertThat(isRefused(() -> store.get(key(0)))).isTrue();
    }
  }

  /** With one file that is full, and another. */
  private SpillStore filled() {
    Path directory = folder.resolve("store");
    index = new LevelDbSpillStore(backend, directory.resolve("index"));
    SpillStore store =
        new SplitSpillStore(index, directory, VALUES_PER_FILE * VALUE_BYTES, closed -> {});
    for (int i = 0; i <= VALUES_PER_FILE; i++) {
      put(store, i);
    }
    return store;
  }

  private static void put(SpillStore store, int number) {
    store.put(key(number), Fixtures.payload(number, VALUE_BYTES));
  }

  private static void assertHas(SpillStore store, int number) {
    assertThat(store.get(key(number))).isEqualTo(Fixtures.payload(number, VALUE_BYTES));
  }

  private static byte[] key(int number) {
    return new byte[] {(byte) number};
  }

  private static boolean isRefused(Runnable use) {
    try {
      use.run();
      return false;
    } catch (JournalException e) {
      assertThat(e.kind()).isEqualTo(JournalException.Kind.SPILL_LOST);
      assertThat(e)
          .hasMessageContainingAll("spill store", "is damaged", "starting again repairs it");
      return true;
    }
  }
}
