package dev.apus.internal.persistence.leveldb;

import java.util.ArrayList;
import java.util.List;
import org.iq80.leveldb.WriteBatch;
import org.jspecify.annotations.Nullable;

/** Changes to be written together or not at all. The arrays are kept, not copied. */
public final class KeyValueBatch {
  private record Mutation(byte[] key, byte @Nullable [] value) {}

  private final List<Mutation> changes = new ArrayList<>();
  private long bytes;

  public void put(byte[] key, byte[] value) {
    changes.add(new Mutation(key, value));
    bytes += key.length + value.length;
  }

  public void delete(byte[] key) {
    changes.add(new Mutation(key, null));
    bytes += key.length;
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  public long bytes() {
    return bytes;
  }

  void copyTo(WriteBatch target) {
    for (Mutation change : changes) {
      if (change.value() == null) {
        target.delete(change.key());
      } else {
        target.put(change.key(), change.value());
      }
    }
  }
}
