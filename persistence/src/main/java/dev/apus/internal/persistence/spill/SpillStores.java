package dev.apus.internal.persistence.spill;

import dev.apus.internal.persistence.leveldb.Backend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The spill stores in one folder, each in a folder of its own. */
public final class SpillStores {
  private final Backend backend;
  private final Path folder;
  private final Set<SpillStore> open = ConcurrentHashMap.newKeySet();
  private final AtomicLong created = new AtomicLong();

  public SpillStores(Backend backend, Path folder) {
    this.backend = backend;
    this.folder = folder;
  }

  /** Deletes a folder with all that is in it, if it exists. */
  public static void discard(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> tree = Files.walk(folder)) {
        for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      } catch (UncheckedIOException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }

  public SpillStore create() {
    Path directory = folder.resolve(Long.toString(created.incrementAndGet()));
    SpillStore index = new LevelDbSpillStore(backend, directory.resolve("index"));
    SpillStore store =
        new SplitSpillStore(index, directory, SplitSpillStore.FILE_BYTES, open::remove);
    open.add(store);
    return store;
  }

  public void closeAll() {
    open.forEach(SpillStore::close);
  }
}
