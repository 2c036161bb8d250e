package dev.apus.internal.persistence.leveldb;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.iq80.leveldb.CompressionType;
import org.iq80.leveldb.DB;
import org.iq80.leveldb.DBIterator;
import org.iq80.leveldb.Options;
import org.iq80.leveldb.ReadOptions;
import org.jspecify.annotations.Nullable;

/**
 * A LevelDB database that any thread may use or close, and that fails only with {@link
 * IOException}. The first byte of a key must be from 1 to 254.
 */
public final class LevelDb implements Closeable {
  static final byte[] BELOW_ALL_KEYS = {0};
  static final byte[] ABOVE_ALL_KEYS = {(byte) 0xff};

  private static final int MAX_OPEN_FILES = 128;
  private static final int BLOCK_BYTES = 4096;

  /** A lookup checks a whole block on each level, which is most of its cost. */
  private static final int LOOKUP_BLOCK_BYTES = 512;

  private static final int MAX_BOOKKEEPING_GROWTH_BYTES = 1 << 20;

  private static final int MAX_TURNOVER_BYTES = 64 << 20;

  /** Many scans want only a few entries, so their pages start small and double. */
  private static final int FIRST_PAGE_BYTES = 1 << 10;

  private static final int MAX_PAGE_BYTES = 1 << 20;

  /** What an entry costs in memory, beside its bytes. */
  private static final int ENTRY_OVERHEAD_BYTES = 64;

  public record Entry(byte[] key, byte[] value) {}

  interface Operation<T> {
    T on(DB db) throws IOException;
  }

  private final Backend backend;
  private final Path directory;
  private final int blockBytes;
  private final DiskSpace space;
  private final LogNames logNames;

  /** Shared while in use, exclusive to close: a closed native handle is freed memory. */
  private final ReadWriteLock lifetime = new ReentrantReadWriteLock();

  private @Nullable DB handle;
  private volatile long bookkeepingBytesAtOpen;
  private volatile @Nullable IOException writeFailure;

  /** What has been written or compacted since the opening, and may have left deleted tables. */
  private final AtomicLong turnoverBytes = new AtomicLong();

  private LevelDb(Backend backend, Path directory, int blockBytes) {
    this.blockBytes = blockBytes;
    this.backend = backend;
    this.directory = directory;
    this.space = new DiskSpace(directory);
    this.logNames = new LogNames(directory);
  }

  /** Verifies every file, and opens. A database that is absent is damaged unless it may be new. */
  public static LevelDb open(Backend backend, Path directory, boolean mayBeNew) throws IOException {
    return open(backend, directory, mayBeNew, BLOCK_BYTES);
  }

  /** Creates a spill store's database, for small entries that are read one at a time. */
  public static LevelDb forLookups(Backend backend, Path directory) throws IOException {
    return open(backend.apartFromJournals(), directory, true, LOOKUP_BLOCK_BYTES);
  }

  private static LevelDb open(Backend backend, Path directory, boolean mayBeNew, int blockBytes)
      throws IOException {
    backend.requireUsable();
    if (mayBeNew && !Files.exists(directory.resolve(LevelDbManifest.POINTER))) {
      Files.createDirectories(directory);
    } else {
      Inspection.prepare(directory, backend);
    }
    LevelDb database = new LevelDb(backend, directory, blockBytes);
    database.space.require(0);
    database.openHandle();
    return database;
  }

  public byte @Nullable [] get(byte[] key) throws IOException {
    return use(db -> Optional.ofNullable(backend.get(db, key))).orElse(null);
  }

  /**
   * The first entries from {@code from} up to but without {@code to}: one, or about so many bytes.
   */
  public List<Entry> page(byte[] from, byte[] to, int maxBytes) throws IOException {
    Operation<List<Entry>> read =
        db -> {
          List<Entry> page = new ArrayList<>();
          try (DBIterator iterator = db.iterator(new ReadOptions().verifyChecksums(true))) {
            iterator.seek(from);
            long bytes = 0;
            while (bytes < maxBytes && iterator.hasNext()) {
              Map.Entry<byte[], byte[]> next = iterator.next();
              Entry entry = new Entry(next.getKey(), next.getValue());
              if (Arrays.compareUnsigned(entry.key(), to) >= 0) {
                break;
              }
              page.add(entry);
              bytes += ENTRY_OVERHEAD_BYTES + entry.key().length + entry.value().length;
            }
          }
          return page;
        };
    return use(db -> backend.read(read, db));
  }

  /** Visits a range until {@code each} declines. It is called between reads, holding nothing. */
  public void scan(byte[] from, byte[] to, Predicate<Entry> each) throws IOException {
    int pageBytes = FIRST_PAGE_BYTES;
    List<Entry> page = page(from, to, pageBytes);
    while (!page.isEmpty()) {
      for (Entry entry : page) {
        if (!each.test(entry)) {
          return;
        }
      }
      pageBytes = Math.min(2 * pageBytes, MAX_PAGE_BYTES);
      page = page(after(page.get(page.size() - 1).key()), to, pageBytes);
    }
  }

  /** The least key that is greater than this one. */
  public static byte[] after(byte[] key) {
    return Arrays.copyOf(key, key.length + 1);
  }

  /** Once LevelDB has failed a write, all later ones fail: they would follow a torn record. */
  public synchronized void write(KeyValueBatch batch, boolean sync) throws IOException {
    requireWritable(batch.bytes());
    try {
      use(
          db -> {
            backend.write(db, batch, sync);
            return batch;
          });
      turnoverBytes.addAndGet(batch.bytes());
      if (sync) {
        logNames.syncNew();
      }
    } catch (IOException e) {
      writeFailure = e;
      throw e;
    }
  }

  /** Gives back the disk that deleted keys hold in a range. Writes go on meanwhile. */
  public void compact(byte[] from, byte[] to) throws IOException {
    requireWritable(0);
    use(
        db -> {
          backend.compact(db, directory, from, to);
          return db;
        });
    turnoverBytes.addAndGet(MAX_TURNOVER_BYTES);
  }

  public void compactAll() throws IOException {
    compact(BELOW_ALL_KEYS, ABOVE_ALL_KEYS);
  }

  /** Throws if writes would soon be refused for lack of room. */
  public void requireSpareRoom() throws IOException {
    space.requireSpare();
  }

  public long diskBytes() {
    return space.usedBytes();
  }

  /**
   * Opens LevelDB anew when that is due. Until then its manifest and its diagnostic log only grow,
   * and the port keeps each deleted table open, and so on the disk, until it is collected.
   */
  public void trimBookkeeping() throws IOException {
    boolean holdsDeletedTables = !backend.isNative() && turnoverBytes.get() >= MAX_TURNOVER_BYTES;
    if (!holdsDeletedTables
        && bookkeepingBytes() - bookkeepingBytesAtOpen < MAX_BOOKKEEPING_GROWTH_BYTES) {
      return;
    }
    Lock exclusive = lifetime.writeLock();
    exclusive.lock();
    try {
      requireWritable(0);
      if (handle != null) {
        close();
        openHandle();
      }
    } finally {
      exclusive.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    Lock exclusive = lifetime.writeLock();
    exclusive.lock();
    try {
      DB closing = handle;
      handle = null;
      if (closing != null) {
        closing.close();
      }
    } finally {
      exclusive.unlock();
    }
  }

  private void openHandle() throws IOException {
    Options options =
        new Options()
            .createIfMissing(true)
            .paranoidChecks(true)
            .blockSize(blockBytes)
            .compressionType(CompressionType.NONE)
            .maxOpenFiles(MAX_OPEN_FILES);
    try {
      handle = backend.open(directory, options);
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
    bookkeepingBytesAtOpen = bookkeepingBytes();
    turnoverBytes.set(0);
  }

  private long bookkeepingBytes() throws IOException {
    return Files.size(LevelDbManifest.locate(directory))
        + directory.resolve("LOG").toFile().length();
  }

  /** Fails as a write of this size would, for want of space or after an earlier failure. */
  public void requireWritable(long bytes) throws IOException {
    IOException earlier = writeFailure;
    if (earlier != null) {
      throw new IOException(earlier.getMessage(), earlier);
    }
    backend.requireUsable();
    space.require(bytes);
  }

  private <T> T use(Operation<T> operation) throws IOException {
    Lock shared = lifetime.readLock();
    shared.lock();
    try {
      if (handle == null) {
        throw new IOException("it is closed");
      }
      return operation.on(handle);
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      shared.unlock();
    }
  }
}
