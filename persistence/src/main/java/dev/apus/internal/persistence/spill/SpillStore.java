package dev.apus.internal.persistence.spill;

import dev.apus.internal.persistence.failure.JournalException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sorted, unsynced scratch store: only ever a cache of the journal. Used by one thread at a time.
 * Arrays are copied on the way in and out. Failures are {@link JournalException}s.
 */
public interface SpillStore extends AutoCloseable {
  byte @Nullable [] get(byte[] key);

  /** May buffer; {@code get} and {@code scan} see the change at once. */
  void put(byte[] key, byte[] value);

  void delete(byte[] key);

  /**
   * Visits keys in unsigned byte order, until {@code each} returns false. It may change the store,
   * but the scan may miss changes to keys that it has not reached.
   */
  void scan(byte[] fromInclusive, byte[] toExclusive, Predicate<byte[]> each);

  /** Discards the data. Idempotent. */
  @Override
  void close();
}
