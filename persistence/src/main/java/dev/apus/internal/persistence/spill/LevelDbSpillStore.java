package dev.apus.internal.persistence.spill;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.Backend;
import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A spill store with a database of its own, created at the first write. The methods are
 * synchronized only because the journal may close it from another thread.
 */
final class LevelDbSpillStore implements SpillStore {
  private static final byte KEY_PREFIX = 1;
  private static final int MAX_BUFFERED_BYTES = 1 << 20;
  private static final int CHANGE_OVERHEAD_BYTES = 96;

  private final Backend backend;
  private final Path directory;

  /** Changes that are not in the database yet. An empty one is a deletion. */
  private final NavigableMap<byte[], Optional<byte[]>> buffer =
      new TreeMap<>(Arrays::compareUnsigned);

  private long bufferedBytes;
  private @Nullable LevelDb database;
  private boolean closed;

  LevelDbSpillStore(Backend backend, Path directory) {
    this.backend = backend;
    this.directory = directory;
  }

  @Override
  public synchronized byte @Nullable [] get(byte[] key) {
    requireOpen();
    byte[] stored = prefixed(key);
    if (buffer.containsKey(stored)) {
      return buffer.get(stored).map(byte[]::clone).orElse(null);
    }
    try {
      return database == null ? null : database.get(stored);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void put(byte[] key, byte[] value) {
    change(key, Optional.of(value.clone()), value.length);
  }

  @Override
  public void delete(byte[] key) {
    change(key, Optional.empty(), 0);
  }

  @Override
  public void scan(byte[] fromInclusive, byte[] toExclusive, Predicate<byte[]> each) {
    byte[] from = prefixed(fromInclusive);
    byte[] to = prefixed(toExclusive);
    try {
      LevelDb source = databaseHolding(from, to);
      if (source != null) {
        source.scan(from, to, entry -> each.test(unprefixed(entry.key())));
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    buffer.clear();
    try {
      if (database != null) {
        database.close();
        SpillStores.discard(directory);
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private synchronized void change(byte[] key, Optional<byte[]> value, int valueBytes) {
    requireOpen();
    buffer.put(prefixed(key), value);
    bufferedBytes += CHANGE_OVERHEAD_BYTES + key.length + valueBytes;
    if (bufferedBytes >= MAX_BUFFERED_BYTES) {
      flush();
    }
  }

  private synchronized @Nullable LevelDb databaseHolding(byte[] from, byte[] to) {
    requireOpen();
    byte[] firstBuffered = buffer.ceilingKey(from);
    if (firstBuffered != null && Arrays.compareUnsigned(firstBuffered, to) < 0) {
      flush();
    }
    return database;
  }

  private void flush() {
    KeyValueBatch batch = new KeyValueBatch();
    buffer.forEach(
        (key, value) ->
            value.ifPresentOrElse(bytes -> batch.put(key, bytes), () -> batch.delete(key)));
    try {
      if (database == null) {
        database = LevelDb.forLookups(backend, directory);
      }
      database.write(batch, false);
      if (bufferedBytes >= MAX_BUFFERED_BYTES) {
        database.trimBookkeeping();
      }
    } catch (IOException e) {
      throw explain(e);
    }
    buffer.clear();
    bufferedBytes = 0;
  }

  private void requireOpen() {
    if (closed) {
      throw JournalFailures.closed(JournalFailures.spill(directory));
    }
  }

  private JournalException explain(IOException failure) {
    return JournalFailures.explainSpill(directory, failure);
  }

  /** {@link LevelDb} reserves the least and the greatest keys. */
  private static byte[] prefixed(byte[] key) {
    byte[] stored = new byte[1 + key.length];
    stored[0] = KEY_PREFIX;
    System.arraycopy(key, 0, stored, 1, key.length);
    return stored;
  }

  private static byte[] unprefixed(byte[] stored) {
    return Arrays.copyOfRange(stored, 1, stored.length);
  }
}
