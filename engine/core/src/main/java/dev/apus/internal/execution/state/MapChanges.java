package dev.apus.internal.execution.state;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A map's changes in their order. A key may repeat, since a search for it would cost more. A small
 * value is listed with its key, which saves a search when the changes are written.
 */
final class MapChanges {
  private static final int FEW_BYTES = 256;
  private static final int REMOVED = 0;
  private static final int LISTED = 1;
  private static final int IN_MAP = 2;

  private final SortedEntries map;
  private final Encoder changes = new Encoder();
  private int count;
  private int bytesWithoutRepeats;

  MapChanges(SortedEntries map) {
    this.map = map;
  }

  /** Notes a put, or a removal for null. */
  void add(byte[] key, @Nullable Object value) {
    if (value != null && Leaf.isInline(value)) {
      add(key, LISTED);
      changes.writeBytes((byte[]) value);
    } else {
      add(key, value == null ? REMOVED : IN_MAP);
    }
  }

  int count() {
    return count;
  }

  int bytes() {
    return changes.size();
  }

  void forEach(BiConsumer<byte[], @Nullable Object> visitor) {
    Decoder in = new Decoder(changes.array(), 0, changes.size());
    for (int i = 0; i < count; i++) {
      byte[] key = in.readBytes();
      int kind = in.readByte();
      visitor.accept(key, kind == LISTED ? in.readBytes() : kind == IN_MAP ? map.get(key) : null);
    }
  }

  void dropRepeatsIfDoubled() {
    if (bytes() > 2L * bytesWithoutRepeats + FEW_BYTES) {
      dropRepeats();
    }
  }

  void dropRepeats() {
    if (count > 1) {
      Map<ByteBuffer, byte[]> keys = new LinkedHashMap<>();
      forEach((key, value) -> keys.put(ByteBuffer.wrap(key), key));
      changes.reset();
      count = 0;
      keys.values().forEach(key -> add(key, IN_MAP));
    }
    bytesWithoutRepeats = bytes();
  }

  private void add(byte[] key, int kind) {
    changes.writeBytes(key);
    changes.writeByte(kind);
    count++;
  }
}
