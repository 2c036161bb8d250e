package dev.apus.internal.persistence;

import dev.apus.internal.persistence.leveldb.KeyValueBatch;
import dev.apus.internal.persistence.leveldb.LevelDb;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Stores an entry as one or more small LevelDB values, all covered by the entry's checksum. A
 * reader holds a whole value from every table that it merges, and the pure-Java port keeps two for
 * every table that it has compacted, so large values would fill the heap.
 */
final class Chunks {
  static final int CHUNK_BYTES = 8 << 10;

  record Whole(long sequence, byte[] stored) {}

  private Chunks() {}

  static void put(KeyValueBatch batch, String id, long sequence, byte[] stored) {
    if (stored.length <= CHUNK_BYTES) {
      batch.put(JournalKeys.entry(id, sequence), stored);
      return;
    }
    for (int offset = 0; offset < stored.length; offset += CHUNK_BYTES) {
      int end = Math.min(offset + CHUNK_BYTES, stored.length);
      batch.put(JournalKeys.chunk(id, sequence, offset), Arrays.copyOfRange(stored, offset, end));
    }
  }

  /** The first whole entries of an inclusive range: one, or about so many bytes. */
  static List<Whole> page(LevelDb database, String id, long from, long to, int maxBytes)
      throws IOException {
    List<LevelDb.Entry> chunks = new ArrayList<>();
    long[] bytes = {0};
    database.scan(
        JournalKeys.entry(id, from),
        JournalKeys.afterEntry(id, to),
        chunk -> {
          chunks.add(chunk);
          // A stub stands for a large entry, and a small chunk costs more than its bytes.
          bytes[0] +=
              LargeEntries.isStub(chunk.value())
                  ? LargeEntries.LEAST_BYTES
                  : chunk.key().length + chunk.value().length;
          return bytes[0] < maxBytes;
        });
    if (!chunks.isEmpty()) {
      LevelDb.Entry last = chunks.get(chunks.size() - 1);
      if (last.value().length == CHUNK_BYTES) {
        byte[] end = JournalKeys.afterEntry(id, JournalKeys.sequenceOf(id, last.key()));
        chunks.addAll(database.page(LevelDb.after(last.key()), end, Integer.MAX_VALUE));
      }
    }
    return assemble(id, chunks);
  }

  private static List<Whole> assemble(String id, List<LevelDb.Entry> chunks) {
    long[] sequences =
        chunks.stream().mapToLong(chunk -> JournalKeys.sequenceOf(id, chunk.key())).toArray();
    List<Whole> entries = new ArrayList<>();
    int first = 0;
    for (int next = 1; next <= chunks.size(); next++) {
      if (next == chunks.size() || sequences[next] != sequences[first]) {
        entries.add(new Whole(sequences[first], join(chunks.subList(first, next))));
        first = next;
      }
    }
    return entries;
  }

  private static byte[] join(List<LevelDb.Entry> chunks) {
    if (chunks.size() == 1) {
      return chunks.get(0).value();
    }
    ByteBuffer whole = ByteBuffer.allocate(chunks.stream().mapToInt(c -> c.value().length).sum());
    chunks.forEach(chunk -> whole.put(chunk.value()));
    return whole.array();
  }
}
