package dev.apus.internal.persistence.spill;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.CorruptionException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A spill store that keeps large values out of LevelDB, which would copy each of them many times as
 * it compacts. They go to a {@link ValueLog}, and LevelDB holds their places. The methods are
 * synchronized only because the journal may close it from another thread.
 */
final class SplitSpillStore implements SpillStore, ValueLog.Index {
  static final long FILE_BYTES = 64 << 20;

  private static final int LARGEST_INLINE_BYTES = 128;
  private static final byte INLINE = 0;
  private static final byte LOGGED = 1;

  private final Path directory;
  private final SpillStore index;
  private final ValueLog log;
  private final Consumer<SpillStore> whenClosed;

  /** Once it is closed, its directory may be that of the folder's next engine. */
  private boolean closed;

  SplitSpillStore(
      SpillStore index, Path directory, long fileBytes, Consumer<SpillStore> whenClosed) {
    this.directory = directory;
    this.whenClosed = whenClosed;
    this.index = index;
    log = new ValueLog(directory, fileBytes, this);
  }

  @Override
  public synchronized byte @Nullable [] get(byte[] key) {
    byte[] entry = index.get(key);
    if (entry == null) {
      return null;
    }
    try {
      return isInline(entry)
          ? Arrays.copyOfRange(entry, 1, entry.length)
          : log.read(placeIn(entry));
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public synchronized void put(byte[] key, byte[] value) {
    if (value.length <= LARGEST_INLINE_BYTES) {
      index.put(key, ByteBuffer.allocate(1 + value.length).put(INLINE).put(value).array());
      return;
    }
    if (closed) {
      throw JournalFailures.closed(JournalFailures.spill(directory));
    }
    try {
      move(key, log.append(key, value));
      log.collect();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void delete(byte[] key) {
    index.delete(key);
  }

  @Override
  public void scan(byte[] fromInclusive, byte[] toExclusive, Predicate<byte[]> each) {
    index.scan(fromInclusive, toExclusive, each);
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      try (log) {
        index.close();
      }
      SpillStores.discard(directory);
    } catch (IOException e) {
      throw explain(e);
    } finally {
      whenClosed.accept(this);
    }
  }

  @Override
  public ValueLog.@Nullable ValuePointer placeOf(byte[] key) throws CorruptionException {
    byte[] entry = index.get(key);
    return entry == null || isInline(entry) ? null : placeIn(entry);
  }

  @Override
  public void move(byte[] key, ValueLog.ValuePointer place) {
    index.put(
        key, place.write(ByteBuffer.allocate(1 + ValueLog.ValuePointer.BYTES).put(LOGGED)).array());
  }

  private static boolean isInline(byte[] entry) {
    return entry.length > 0 && entry[0] == INLINE;
  }

  private static ValueLog.ValuePointer placeIn(byte[] entry) throws CorruptionException {
    if (entry.length == 1 + ValueLog.ValuePointer.BYTES && entry[0] == LOGGED) {
      ValueLog.ValuePointer place =
          ValueLog.ValuePointer.read(ByteBuffer.wrap(entry, 1, ValueLog.ValuePointer.BYTES));
      // A place that was zeroed would pass for an empty value, whose checksum is 0.
      if (place.length() > LARGEST_INLINE_BYTES) {
        return place;
      }
    }
    throw new CorruptionException(Path.of("index"), "has a malformed entry");
  }

  private JournalException explain(IOException failure) {
    return JournalFailures.explainSpill(directory, failure);
  }
}
