package dev.apus.internal.drivers.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.persistence.JournalEntry;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * A backup as bytes: a magic word, and then frames, each of a kind, a length, a checksum of those,
 * a body and a checksum of all the file so far. The first frame is the header. Each ledger has one
 * with its id, and one for each entry. The last frame is empty, and shows that nothing is cut off.
 */
final class BackupFile {
  private static final int FORMAT = 1;
  private static final byte[] MAGIC = "Apus backup\n".getBytes(UTF_8);
  private static final int BUFFER_BYTES = 64 << 10;

  private static final byte HEADER = 'H';
  private static final byte LEDGER = 'L';
  private static final byte ENTRY = 'E';
  private static final byte END = 'Z';

  private record Frame(byte kind, byte[] body) {}

  private BackupFile() {}

  /** Writes the frames in order. */
  static final class Writer {
    private final CRC32C checksum = new CRC32C();
    private final DataOutputStream out;

    Writer(OutputStream to, BackupHeader header) throws IOException {
      out =
          new DataOutputStream(
              new CheckedOutputStream(new BufferedOutputStream(to, BUFFER_BYTES), checksum));
      out.write(MAGIC);
      write(HEADER, Versioned.write(FORMAT, BackupHeader.CODEC, header, 0));
    }

    void beginLedger(String id) throws IOException {
      write(LEDGER, id.getBytes(UTF_8));
    }

    void add(JournalEntry entry) throws IOException {
      write(ENTRY, entry.encode());
    }

    void finish() throws IOException {
      write(END, new byte[0]);
      out.flush();
    }

    private void write(byte kind, byte[] body) throws IOException {
      out.writeByte(kind);
      out.writeInt(body.length);
      out.writeInt((int) checksum.getValue());
      // The JDK copies what it is given to native memory in one piece.
      for (int done = 0; done < body.length; done += BUFFER_BYTES) {
        out.write(body, done, Math.min(BUFFER_BYTES, body.length - done));
      }
      out.writeInt((int) checksum.getValue());
    }
  }

  /** Checks each frame before it gives it. All that is wrong is an {@link ApusException}. */
  static final class Reader implements AutoCloseable {
    final BackupHeader header;

    private final Path file;
    private final CRC32C checksum = new CRC32C();
    private final DataInputStream in;

    Reader(Path file) {
      this.file = file;
      try {
        in =
            new DataInputStream(
                new CheckedInputStream(
                    new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES), checksum));
      } catch (IOException e) {
        throw unreadable(e);
      }
      try {
        header = readHeader();
      } catch (RuntimeException e) {
        close();
        throw e;
      }
    }

    void forEach(BiConsumer<String, JournalEntry> each) {
      String ledger = "";
      for (Frame frame = next(); frame.kind != END; frame = next()) {
        if (frame.kind == LEDGER) {
          ledger = new String(frame.body, UTF_8);
        } else {
          each.accept(ledger, JournalEntry.decode(ledger, frame.body));
        }
      }
    }

    @Override
    public void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    private BackupHeader readHeader() {
      try {
        if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC)) {
          throw new ApusException(
              file + " is not a backup of Apus. Give a backup's file, or its folder.");
        }
      } catch (IOException e) {
        throw unreadable(e);
      }
      return Versioned.read(FORMAT, BackupHeader.CODEC, next().body);
    }

    private Frame next() {
      try {
        byte kind = in.readByte();
        int length = in.readInt();
        verify();
        byte[] body = new byte[length];
        for (int done = 0; done < length; done += BUFFER_BYTES) {
          in.readFully(body, done, Math.min(BUFFER_BYTES, length - done));
        }
        verify();
        return new Frame(kind, body);
      } catch (EOFException e) {
        throw damaged("it is cut short");
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    private void verify() throws IOException {
      int expected = (int) checksum.getValue();
      if (in.readInt() != expected) {
        throw damaged("a checksum is wrong");
      }
    }

    private ApusException damaged(String problem) {
      return new ApusException("The backup " + file + " is damaged: " + problem + ". Use another.");
    }

    private ApusException unreadable(IOException cause) {
      return new ApusException("The backup " + file + " cannot be read: " + cause + ".", cause);
    }
  }
}
