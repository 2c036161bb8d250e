package dev.apus.internal.execution.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A place in a pass over keys: after a key of a group, or before the group's first. */
public record KeyCursor(int group, byte @Nullable [] key) {
  public static final KeyCursor START = new KeyCursor(0, null);

  /** The least row of the spill store that is beyond this place. */
  byte[] firstRow() {
    return key == null
        ? rowOf(group, new byte[0])
        : rowOf(group, Arrays.copyOf(key, key.length + 1));
  }

  static byte[] rowOf(int group, byte[] key) {
    return ByteBuffer.allocate(Short.BYTES + key.length).putShort((short) group).put(key).array();
  }

  static byte[] keyOf(byte[] row) {
    return SpillDamage.keyOf(row, Short.BYTES);
  }
}
