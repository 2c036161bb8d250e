package dev.apus.internal.persistence.spill;

import static dev.apus.internal.persistence.Fixtures.assertFails;
import static dev.apus.internal.persistence.failure.JournalException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Fixtures;
import dev.apus.internal.persistence.leveldb.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource(Fixtures.BACKENDS)
class SpillStoreTest {
  private static final byte[] LEAST = {};
  private static final byte[] GREATEST = {-1, -1, -1};
  private static final byte[] KEY = {7};

  @Parameter Backend backend;
  @TempDir Path folder;
  private EmbeddedJournal journal;
  private SpillStore store;

  @BeforeEach
  void open() {
    journal = Fixtures.open(folder, backend);
    store = journal.newSpillStore();
  }

  @AfterEach
  void close() {
    journal.close();
  }

  @Test
  void itBehavesLikeASortedMapThroughCompactions() {
    NavigableMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
    Random random = new Random(1);
    for (int step = 0; step < 40_000; step++) {
      byte[] key = new byte[random.nextInt(20) == 0 ? random.nextInt(2) : 2];
      random.nextBytes(key);
      int choice = random.nextInt(1000);
      if (choice < 600) {
        byte[] value = Fixtures.payload(step, random.nextInt(8) * 300);
        store.put(key, value);
        model.put(key, value);
      } else if (choice < 800) {
        store.delete(key);
        model.remove(key);
      } else if (choice < 998) {
        assertThat(store.get(key)).isEqualTo(model.get(key));
      } else {
        assertThat(scan(key, GREATEST, 30)).isEqualTo(digests(model.tailMap(key, true), 30));
      }
    }
    assertThat(scan(LEAST, GREATEST, 70_000)).isEqualTo(digests(model, 70_000));
  }

  @Test
  void largeValuesThatAreReplacedGiveTheirDiskBackThoughOlderOnesStay(@TempDir Path directory)
      throws IOException {
    Map<Integer, byte[]> model = new HashMap<>();
    Random random = new Random(1);
    SpillStore index = new LevelDbSpillStore(backend, directory.resolve("index"));
    try (SpillStore split =
        new SplitSpillStore(index, directory.resolve("split"), 32 << 10, closed -> {})) {
      for (int step = 0; step < 20_000; step++) {
        int key = step < 200 ? step : 100 + random.nextInt(100);
        model.put(key, Fixtures.payload(step, 500 + random.nextInt(1000)));
        split.put(new byte[] {(byte) key}, model.get(key));
      }
      model.forEach(
          (key, value) -> assertThat(split.get(new byte[] {key.byteValue()})).isEqualTo(value));
      long bytes =
          Fixtures.files(directory).stream()
              .filter(file -> file.toString().endsWith(".values"))
              .mapToLong(file -> file.toFile().length())
              .sum();
      assertThat(bytes).as("of 20 MB written, for 200 KB that count").isBetween(100_000L, 800_000L);
    }
  }

  @Test
  void aScanIncludesItsStartButNotItsEndAndMayDelete() {
    for (int key = 126; key <= 130; key++) {
      store.put(new byte[] {(byte) key}, KEY);
    }

    store.scan(
        new byte[] {127},
        new byte[] {(byte) 129},
        key -> {
          store.delete(key);
          return true;
        });

    List<Integer> left = new ArrayList<>();
    store.scan(LEAST, GREATEST, key -> left.add(Byte.toUnsignedInt(key[0])));
    assertThat(left).containsExactly(126, 129, 130);
  }

  @Test
  void theCallerMayReuseItsArrays() {
    byte[] reused = KEY.clone();
    store.put(reused, reused);
    reused[0]++;
    store.get(KEY)[0]++;
    store.scan(LEAST, GREATEST, key -> ++key[0] > 0);
    store.get(KEY)[0]++;

    assertThat(store.get(KEY)).isEqualTo(KEY);
  }

  @Test
  void closingAStoreDiscardsOnlyItsOwnData() throws IOException {
    SpillStore other = journal.newSpillStore();
    other.put(KEY, KEY);
    store.put(KEY, new byte[2 << 20]);
    assertThat(Fixtures.files(folder.resolve("spill"))).isNotEmpty();

    store.close();

    assertThat(Fixtures.files(folder.resolve("spill"))).isEmpty();
    assertFails(UNAVAILABLE, () -> store.get(KEY), "closed");
    assertThat(other.get(KEY)).isEqualTo(KEY);
    journal.close();
    assertFails(UNAVAILABLE, () -> other.get(KEY), "closed");
  }

  @Test
  void aStoreThatOutlivesItsJournalLeavesTheNextEnginesAlone() throws IOException {
    SpillStore stale = store;
    close();
    open();
    byte[] value = Fixtures.payload(1, 1 << 20);
    store.put(KEY, value);
    List<Path> files = Fixtures.files(folder.resolve("spill"));

    assertFails(UNAVAILABLE, () -> stale.put(KEY, new byte[1 << 20]), "closed");
    stale.close();

    assertThat(Fixtures.files(folder.resolve("spill"))).isEqualTo(files);
    assertThat(store.get(KEY)).isEqualTo(value);
  }

  @Test
  void whatACrashLeftIsDiscardedAtOpen(@TempDir Path crashed) throws IOException {
    store.put(KEY, new byte[2 << 20]);
    Fixtures.copy(folder, crashed);

    try (EmbeddedJournal reopened = Fixtures.open(crashed, backend)) {
      assertThat(crashed.resolve("spill")).doesNotExist();
      assertThat(reopened.newSpillStore().get(KEY)).isNull();
    }
  }

  private List<String> scan(byte[] from, byte[] to, int limit) {
    List<String> seen = new ArrayList<>();
    store.scan(from, to, key -> seen.add(digest(key, store.get(key))) && seen.size() < limit);
    return seen;
  }

  private static List<String> digests(NavigableMap<byte[], byte[]> model, int limit) {
    return model.entrySet().stream()
        .limit(limit)
        .map(e -> digest(e.getKey(), e.getValue()))
        .toList();
  }

  private static String digest(byte[] key, byte[] value) {
    return Arrays.toString(key) + Arrays.hashCode(value);
  }
}
