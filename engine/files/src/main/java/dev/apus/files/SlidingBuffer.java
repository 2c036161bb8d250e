package dev.apus.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A buffer that slides over a file's content. Before it takes in more bytes, it makes sure that
 * they continue the ones it has had, so a file that is truncated or replaced is never misread.
 */
final class SlidingBuffer implements Closeable {
  private static final int INITIAL_BYTES = 64 << 10;

  final FileContent content;
  private final boolean following;
  private final byte[] head = new byte[Fingerprint.BYTES];
  private final byte[] confirmed = new byte[Fingerprint.BYTES];

  /** The unconsumed ones lie from {@link #start}, after some consumed ones, until the next fill. */
  byte[] bytes = new byte[INITIAL_BYTES];

  private long offsetOfBuffer;
  private int start;
  private int end;

  SlidingBuffer(Path file, String name, boolean following) {
    content = new FileContent(file, name, following);
    this.following = following;
  }

  /** Whether a file has, before a place, what was read up to there. */
  static boolean holds(Path file, Fingerprint place) throws IOException {
    try (SlidingBuffer window = new SlidingBuffer(file, "", /* following= */ true)) {
      window.open(place);
      return true;
    } catch (FileChangedException | NoSuchFileException e) {
      return false;
    }
  }

  /** One that has passed over a whole file, and needs no closing. */
  static SlidingBuffer atEndOf(Path file) throws IOException {
    try (SlidingBuffer window = new SlidingBuffer(file, "", /* following= */ true)) {
      while (window.fill()) {
        window.consume(window.available());
      }
      return window;
    }
  }

  void open(@Nullable Fingerprint place) throws IOException {
    content.openIfChanged();
    if (place != null) {
      confirm(place);
      start = Fingerprint.lengthAt(place.offset());
      end = start;
      offsetOfBuffer = place.offset() - start;
      System.arraycopy(confirmed, 0, bytes, 0, start);
    }
  }

  int start() {
    return start;
  }

  int available() {
    return end - start;
  }

  void consume(int count) {
    start += count;
  }

  /** Where the unconsumed bytes begin. */
  long offset() {
    return offsetOfBuffer + start;
  }

  /** The same, with what tells this content from another. */
  Fingerprint place() {
    return fingerprintAt(start);
  }

  /** Takes in more bytes, and returns whether there were any. An idle file is not kept open. */
  boolean fill() throws IOException {
    if (!content.isOpen()) {
      if (!following || !content.openIfChanged()) {
        return false;
      }
      confirm(fingerprintAt(end));
    }
    makeRoom();
    long offset = offsetOfBuffer + end;
    int count = content.read(offset, bytes, end, bytes.length - end);
    if (!content.isCompressed) {
      // Done after the read, so that a rewrite cannot slip in between. Gzip has its own checksum.
      confirm(fingerprintAt(end));
    }
    if (offset < head.length) {
      System.arraycopy(bytes, end, head, (int) offset, Math.min(count, head.length - (int) offset));
    }
    end += count;
    if (count == 0) {
      content.close();
    }
    return count > 0;
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  private void makeRoom() {
    int dropped = Math.max(0, start - Fingerprint.BYTES);
    int kept = end - dropped;
    // The buffer grows for a long record, and shrinks again after it.
    int capacity = Math.max(INITIAL_BYTES, 2 * Integer.highestOneBit(kept));
    byte[] target = capacity == bytes.length ? bytes : new byte[capacity];
    System.arraycopy(bytes, dropped, target, 0, kept);
    bytes = target;
    offsetOfBuffer += dropped;
    start -= dropped;
    end -= dropped;
  }

  private Fingerprint fingerprintAt(int index) {
    long offset = offsetOfBuffer + index;
    int length = Fingerprint.lengthAt(offset);
    int tail = Fingerprint.checksum(bytes, index - length, length);
    return new Fingerprint(offset, Fingerprint.checksum(head, 0, length), tail);
  }

  private void confirm(Fingerprint place) throws IOException {
    int length = Fingerprint.lengthAt(place.offset());
    confirm(place, 0, length, place.head());
    // What was read stays described as it was, so that it can be sought under another name.
    System.arraycopy(confirmed, 0, head, 0, length);
    confirm(place, place.offset() - length, length, place.tail());
  }

  private void confirm(Fingerprint place, long offset, int length, int sum) throws IOException {
    boolean isCut = content.read(offset, confirmed, 0, length) < length;
    if (isCut || Fingerprint.checksum(confirmed, 0, length) != sum) {
      throw new FileChangedException(
          "%s was %s after it had been read to offset %s. Put the old content back, or give the new content another file name."
              .formatted(content.file, isCut ? "truncated" : "replaced or edited", place.offset()));
    }
  }
}
