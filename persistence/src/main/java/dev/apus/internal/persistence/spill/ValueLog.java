package dev.apus.internal.persistence.spill;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.persistence.leveldb.CorruptionException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Keys with their values in files that are only appended to. Which of them still count is known to
 * whoever holds their places; a file that has few of those left is emptied into the newest.
 */
final class ValueLog implements Closeable {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int SAMPLES_PER_FILE = 32;

  /** A file is emptied when at most one in this many of its values counts. */
  private static final int SPARSENESS = 3;

  /** Where a value is, with its checksum. */
  record ValuePointer(int file, long offset, int length, int checksum) {
    static final int BYTES = 3 * Integer.BYTES + Long.BYTES;

    static ValuePointer read(ByteBuffer in) {
      return new ValuePointer(in.getInt(), in.getLong(), in.getInt(), in.getInt());
    }

    ByteBuffer write(ByteBuffer out) {
      return out.putInt(file).putLong(offset).putInt(length).putInt(checksum);
    }
  }

  /** Knows the place of each key's value. */
  interface Index {
    @Nullable ValuePointer placeOf(byte[] key) throws IOException;

    void move(byte[] key, ValuePointer place);
  }

  private record SampledValue(byte[] key, ValuePointer place) {}

  private static final class Segment {
    final int number;
    final Path path;
    final RandomAccessFile file;
    final List<SampledValue> samples = new ArrayList<>();

    /** How much has been written to the file. For the newest, the buffer follows that. */
    long written;

    Segment(int number, Path path) throws IOException {
      this.number = number;
      this.path = path;
      this.file = new RandomAccessFile(path.toFile(), "rw");
    }
  }

  private final Path directory;
  private final long fileBytes;
  private final Index index;
  private final NavigableMap<Integer, Segment> parts = new TreeMap<>();
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

  private int lastExamined = -1;
  private int filesToExamine;

  ValueLog(Path directory, long fileBytes, Index index) {
    this.directory = directory;
    this.fileBytes = fileBytes;
    this.index = index;
  }

  ValuePointer append(byte[] key, byte[] value) throws IOException {
    if (parts.isEmpty() || newest().written + buffer.position() >= fileBytes) {
      beginFile();
    }
    Segment part = newest();
    put(ByteBuffer.allocate(HEADER_BYTES).putInt(key.length).putInt(value.length).array());
    put(key);
    ValuePointer place =
        new ValuePointer(
            part.number, part.written + buffer.position(), value.length, checksum(value));
    put(value);
    // A value is sampled once for each mark that it covers, so that samples count bytes.
    while (part.samples.size() < SAMPLES_PER_FILE
        && place.offset + value.length > part.samples.size() * fileBytes / SAMPLES_PER_FILE) {
      part.samples.add(new SampledValue(key.clone(), place));
    }
    return place;
  }

  byte[] read(ValuePointer place) throws IOException {
    Segment part = parts.get(place.file);
    if (part == null) {
      throw new CorruptionException(pathOf(place.file), "is missing");
    }
    byte[] value = read(part, place.offset, place.length);
    if (checksum(value) != place.checksum) {
      throw new CorruptionException(part.path, "has a bad checksum at byte " + place.offset);
    }
    return value;
  }

  /**
   * Looks at a few old files for each new one, which keeps the log within a multiple of its use.
   */
  void collect() throws IOException {
    for (; filesToExamine > 0 && parts.size() > 1; filesToExamine--) {
      Integer next = parts.higherKey(lastExamined);
      Segment part =
          requireNonNull(
              parts.get(next == null || next.equals(parts.lastKey()) ? parts.firstKey() : next));
      lastExamined = part.number;
      int live = 0;
      for (SampledValue sample : part.samples) {
        live += sample.place.equals(index.placeOf(sample.key)) ? 1 : 0;
      }
      if (live * SPARSENESS <= part.samples.size()) {
        empty(part);
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Segment part : parts.values()) {
      part.file.close();
    }
    parts.clear();
  }

  private void empty(Segment part) throws IOException {
    for (long at = 0; at < part.written; ) {
      ByteBuffer header = ByteBuffer.wrap(read(part, at, HEADER_BYTES));
      int keyLength = header.getInt();
      int valueLength = header.getInt();
      long offset = at + HEADER_BYTES + keyLength;
      if (keyLength < 0 || valueLength < 0 || offset + valueLength > part.written) {
        throw new CorruptionException(part.path, "has a bad length at byte " + at);
      }
      byte[] key = read(part, at + HEADER_BYTES, keyLength);
      ValuePointer place = index.placeOf(key);
      if (place != null && place.file == part.number && place.offset == offset) {
        index.move(key, append(key, read(place)));
      }
      at = offset + valueLength;
    }
    parts.remove(part.number);
    part.file.close();
    Files.delete(part.path);
  }

  private byte[] read(Segment part, long offset, int length) throws IOException {
    if (part.number == parts.lastKey() && offset + length > part.written) {
      flush();
    }
    if (offset < 0 || length < 0 || length > part.written - offset) {
      throw new CorruptionException(part.path, "has no value at byte " + offset);
    }
    byte[] bytes = new byte[length];
    try {
      part.file.seek(offset);
      part.file.readFully(bytes);
    } catch (EOFException cutShort) {
      throw new CorruptionException(part.path, "ends early");
    }
    return bytes;
  }

  private void put(byte[] bytes) throws IOException {
    for (int done = 0; done < bytes.length; ) {
      int length = Math.min(bytes.length - done, buffer.remaining());
      buffer.put(bytes, done, length);
      done += length;
      if (!buffer.hasRemaining()) {
        flush();
      }
    }
  }

  private void flush() throws IOException {
    Segment part = newest();
    part.file.seek(part.written);
    part.file.write(buffer.array(), 0, buffer.position());
    part.written += buffer.position();
    buffer.clear();
  }

  private void beginFile() throws IOException {
    if (!parts.isEmpty()) {
      flush();
      filesToExamine += SPARSENESS - 1;
    }
    int number = parts.isEmpty() ? 0 : parts.lastKey() + 1;
    Files.createDirectories(directory);
    parts.put(number, new Segment(number, pathOf(number)));
  }

  private Segment newest() {
    return parts.lastEntry().getValue();
  }

  private Path pathOf(int number) {
    return directory.resolve(number + ".values");
  }

  private static int checksum(byte[] value) {
    CRC32C crc = new CRC32C();
    crc.update(value);
    return (int) crc.getValue();
  }
}
