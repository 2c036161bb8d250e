package dev.apus.persistence.postgres;

import dev.apus.persistence.JournalEntry;
import org.apache.pekko.serialization.JSerializer;
import org.jspecify.annotations.Nullable;

/** Has the plugin store an entry as the embedded journal does, which the fence relies on. */
public final class EntrySerializer extends JSerializer {
  static final int ID = 0x41707574;

  @Override
  public int identifier() {
    return ID;
  }

  @Override
  public boolean includeManifest() {
    return false;
  }

  @Override
  public byte[] toBinary(Object entry) {
    return ((JournalEntry) entry).encode();
  }

  @Override
  public Object fromBinaryJava(byte[] bytes, @Nullable Class<?> manifest) {
    return JournalEntry.decode("in apus_journal", bytes);
  }
}
