package dev.apus.internal.simulation;

import dev.apus.internal.persistence.spill.SpillStore;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A spill store in memory, whose rows a test can reach. */
public final class MemorySpill implements SpillStore {
  public final NavigableMap<byte[], byte[]> rows = new TreeMap<>(Arrays::compareUnsigned);

  @Override
  public byte @Nullable [] get(byte[] key) {
    return rows.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    rows.put(key, value);
  }

  @Override
  public void delete(byte[] key) {
    rows.remove(key);
  }

  @Override
  public void scan(byte[] from, byte[] to, Predicate<byte[]> each) {
    for (byte[] key : rows.subMap(from, to).keySet()) {
      if (!each.test(key)) {
        return;
      }
    }
  }

  @Override
  public void close() {}
}
