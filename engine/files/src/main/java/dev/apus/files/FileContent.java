package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The bytes of a file by their offsets, decompressed if it is gzipped. */
final class FileContent implements Closeable {
  final Path file;
  boolean isCompressed;
  private final String name;
  private final boolean following;
  private @Nullable FileAttributes identity;
  private @Nullable FileChannel channel;
  private @Nullable InputStream inflater;
  private long inflated;
  private boolean endsAbruptly;

  FileContent(Path file, String name, boolean following) {
    this.file = file;
    this.name = name;
    this.following = following;
  }

  /** For gzip an estimate, from the trailer that gives the content's size modulo 4 GiB. */
  static long storedBytesBefore(Path file, long offset) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      if (size < Integer.BYTES || !Gunzip.suits(channel)) {
        return offset;
      }
      ByteBuffer trailer = ByteBuffer.allocate(Integer.BYTES);
      channel.read(trailer, size - Integer.BYTES);
      long total = Integer.toUnsignedLong(Integer.reverseBytes(trailer.getInt(0)));
      while (total < Math.max(1, offset)) {
        total += 1L << Integer.SIZE;
      }
      return Math.round((double) offset / total * size);
    }
  }

  /** The first bytes, as many as a fingerprint covers; none if the file is gone. */
  static byte[] headOf(Path file) throws IOException {
    try (FileContent content = new FileContent(file, "", /* following= */ true)) {
      byte[] head = new byte[Fingerprint.BYTES];
      content.openIfChanged();
      return Arrays.copyOf(head, content.read(0, head, 0, head.length));
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }

  FileAttributes identity() {
    return requireNonNull(identity);
  }

  boolean isOpen() {
    return channel != null;
  }

  /** Opens the file, unless it looks as it did when last opened. */
  boolean openIfChanged() throws IOException {
    FileAttributes now = FileAttributes.of(file, name);
    if (now.equals(identity)) {
      return false;
    }
    if (identity != null && now.inode() != identity.inode()) {
      throw new FileChangedException(file + " was replaced");
    }
    channel = FileChannel.open(file);
    identity = now;
    isCompressed = Gunzip.suits(channel);
    return true;
  }

  /** Returns how many bytes were read, which is less than asked only where the content ends. */
  int read(long offset, byte[] into, int from, int length) throws IOException {
    if (isCompressed) {
      return inflate(offset, into, from, length);
    }
    ByteBuffer target = ByteBuffer.wrap(into, from, length).slice();
    int count = 0;
    while (target.hasRemaining() && count >= 0) {
      count = requireNonNull(channel).read(target, offset + target.position());
    }
    return target.position();
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(inflater, channel);
    inflater = null;
    channel = null;
    inflated = 0;
    endsAbruptly = false;
  }

  private int inflate(long offset, byte[] into, int from, int length) throws IOException {
    if (offset < inflated) {
      close();
      channel = FileChannel.open(file);
    }
    try {
      for (int count = 0; count >= 0 && inflated < offset + length && !endsAbruptly; ) {
        inflated += count;
        inflater = inflater != null ? inflater : new Gunzip(requireNonNull(channel));
        // What lies before the offset passes through the target too, and is overwritten.
        int done = (int) Math.max(0, inflated - offset);
        long wanted = inflated < offset ? Math.min(offset - inflated, length) : length - done;
        count = wanted == 0 ? -1 : inflater.read(into, from + done, (int) wanted);
      }
    } catch (EOFException e) {
      if (!following) {
        throw new ApusException(
            file + " is a gzip file that was cut short. Get a whole copy of it.", e);
      }
      endsAbruptly = true;
    } catch (ZipException e) {
      throw new ApusException(
          file + " is a damaged gzip file (" + e.getMessage() + "). Get a good copy of it.", e);
    }
    return (int) Math.max(0, inflated - offset);
  }
}
