package dev.apus.internal.persistence.leveldb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.DBIterator;
import org.iq80.leveldb.Options;
import org.iq80.leveldb.WriteBatch;
import org.iq80.leveldb.WriteOptions;
import org.iq80.leveldb.impl.DbImpl;
import org.iq80.leveldb.util.Slices;
import org.jspecify.annotations.Nullable;

/** The pure-Java port of LevelDB, with a way round each place where it falls short. */
final class JavaBackend extends Backend {
  private static final byte[] NOTHING = {};
  private static final int MAX_COMPACTION_ATTEMPTS = 64;

  /** Its threads end when they have been idle for a second, and so keep no JVM alive. */
  private static final Executor READERS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          work -> new Thread(work, "apus-journal-reader"));

  private volatile Locale usableLocale = Locale.ROOT;

  JavaBackend() {
    // Its memory-mapped log syncs only the last megabyte of a write. This is the only switch.
    System.getProperties().putIfAbsent("leveldb.mmap", "false");
  }

  @Override
  public boolean isNative() {
    return false;
  }

  /** It numbers its files in the default locale's digits, on threads of its own too. */
  @Override
  void requireUsable() throws IOException {
    Locale locale = Locale.getDefault(Locale.Category.FORMAT);
    if (!locale.equals(usableLocale)
        && DecimalFormatSymbols.getInstance(locale).getZeroDigit() != '0') {
      throw new IOException(
          "the pure-Java LevelDB cannot name its files in the digits of the locale '%s'. Start the JVM with -Duser.extensions=u-nu-latn, which keeps the language"
              .formatted(locale.toLanguageTag()));
    }
    usableLocale = locale;
  }

  @Override
  DB open(Path directory, Options options) throws IOException {
    return new DbImpl(options, directory.toFile());
  }

  /** All threads share a table's channel, which an interrupt of any would close for good. */
  @Override
  <T> T read(LevelDb.Operation<T> read, DB db) throws IOException {
    CompletableFuture<T> result = new CompletableFuture<>();
    READERS.execute(
        () -> {
          try {
            result.complete(read.on(db));
          } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        });
    try {
      return result.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof IOException failure
          ? failure
          : new IOException(cause.getMessage(), cause);
    }
  }

  @Override
  byte @Nullable [] get(DB db, byte[] key) throws IOException {
    try {
      return db.get(key);
    } catch (RuntimeException tableWasCompactedAway) {
      // Only an iterator keeps its tables from being deleted. Any other failure recurs here.
      try (DBIterator iterator = db.iterator()) {
        iterator.seek(key);
        Map.Entry<byte[], byte[]> next = iterator.hasNext() ? iterator.next() : null;
        return next != null && Arrays.equals(next.getKey(), key) ? next.getValue() : null;
      }
    }
  }

  @Override
  void write(DB db, KeyValueBatch batch, boolean sync) throws IOException {
    try (WriteBatch changes = db.createWriteBatch()) {
      batch.copyTo(changes);
      // The port can compact a level-0 table past an older one that it overlaps only through a
      // third. A key that all of them share makes it take them together.
      changes.put(LevelDb.BELOW_ALL_KEYS, NOTHING);
      db.write(changes, new WriteOptions().sync(sync));
    }
    if (sync) {
      // It also overlooks a write that the system cut short. The write after such a one fails.
      db.put(LevelDb.BELOW_ALL_KEYS, NOTHING);
    }
  }

  /** The port compacts only level by level. */
  @Override
  void compact(DB db, Path directory, byte[] from, byte[] to) throws IOException {
    DbImpl port = (DbImpl) db;
    port.flushMemTable();
    compactLevel(port, directory, 0, LevelDb.BELOW_ALL_KEYS, LevelDb.ABOVE_ALL_KEYS);
    for (int level = 1; level < LevelDbManifest.read(directory).deepestLevel(); level++) {
      compactLevel(port, directory, level, from, to);
    }
  }

  /** The port forgets a request that arrives during a compaction of its own, so ask again. */
  private static void compactLevel(DbImpl port, Path directory, int level, byte[] from, byte[] to)
      throws IOException {
    Set<LevelDbManifest.TableId> remaining =
        LevelDbManifest.read(directory).tablesOverlapping(level, from, to);
    for (int attempt = 0; attempt < MAX_COMPACTION_ATTEMPTS && !remaining.isEmpty(); attempt++) {
      port.compactRange(level, Slices.wrappedBuffer(from), Slices.wrappedBuffer(to));
      remaining.retainAll(LevelDbManifest.read(directory).tables().keySet());
    }
  }
}
