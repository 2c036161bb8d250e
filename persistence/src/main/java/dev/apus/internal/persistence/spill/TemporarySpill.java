package dev.apus.internal.persistence.spill;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.Backend;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Spill stores for a journal that has no folder. They are in a temporary one, which is made when
 * first needed, and locked so that a later process can tell if it was left behind.
 */
public final class TemporarySpill implements AutoCloseable {
  private static final String PREFIX = "apus-spill-";
  private static final String LOCK = "lock";

  /** Closing a second channel on one of this process's own lock files would drop the lock. */
  private static final String OWN_PREFIX = PREFIX + UUID.randomUUID() + "-";

  private record Made(Path folder, FileChannel lock, SpillStores stores) {}

  private @Nullable Made made;
  private boolean closed;

  public synchronized SpillStore newStore() {
    if (closed) {
      throw JournalFailures.closed("The journal");
    }
    if (made == null) {
      made = make();
    }
    return made.stores.create();
  }

  @Override
  public synchronized void close() {
    Made own = made;
    made = null;
    closed = true;
    if (own != null) {
      try (FileChannel unused = own.lock) {
        own.stores.closeAll();
        SpillStores.discard(own.folder);
      } catch (IOException e) {
        throw JournalFailures.explain("The spill folder " + own.folder, e);
      }
    }
  }

  private static Made make() {
    Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      try (DirectoryStream<Path> others = Files.newDirectoryStream(temporary, PREFIX + "*")) {
        others.forEach(TemporarySpill::removeIfAbandoned);
      }
      Path folder = Files.createTempDirectory(temporary, OWN_PREFIX);
      // Under its final name, the file is never seen without its lock.
      Path draft = folder.resolve(LOCK + ".draft");
      FileChannel lock =
          FileChannel.open(draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      lock.lock();
      Files.move(draft, folder.resolve(LOCK));
      return new Made(folder, lock, new SpillStores(Backend.best(), folder));
    } catch (IOException e) {
      throw JournalFailures.explain("The temporary folder " + temporary, e);
    }
  }

  private static void removeIfAbandoned(Path folder) {
    if (folder.getFileName().toString().startsWith(OWN_PREFIX)) {
      return;
    }
    try (FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
      if (lock.tryLock() != null) {
        SpillStores.discard(folder);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(TemporarySpill.class).debug("{} is not ours to remove", folder, e);
    }
  }
}
