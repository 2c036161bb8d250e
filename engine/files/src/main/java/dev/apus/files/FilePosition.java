package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import java.util.Optional;

/**
 * A place between two records of a file. It also holds what the bytes before it have shown about
 * the file's format, so that what is read from here does not depend on where reading began. Only
 * the sources of this package can look inside it.
 */
public final class FilePosition {
  static final Codec<FilePosition> CODEC = new StoredForm();

  final Fingerprint place;

  /** The number of the next line. */
  final long line;

  final FilePreamble start;

  /** The header in force, unless that is the one at the file's top. */
  final String header;

  final char mark;

  /** Absent from a position of format 1. */
  final Optional<FileAttributes> file;

  FilePosition(
      Fingerprint place,
      long line,
      FilePreamble start,
      String header,
      char mark,
      Optional<FileAttributes> file) {
    this.place = place;
    this.line = line;
    this.start = start;
    this.header = header;
    this.mark = mark;
    this.file = file;
  }

  @Override
  public String toString() {
    return "line " + line + " at offset " + place.offset();
  }

  private static final class StoredForm implements Codec<FilePosition> {
    private static final int VERSION = 2;
    private static final Codec<Optional<FileAttributes>> FILE =
        Codec.optionalOf(Codec.ofRecord(FileAttributes.class));

    @Override
    public void encode(FilePosition position, Encoder out) {
      out.writeByte(VERSION);
      out.writeLong(position.place.offset());
      out.writeFixedInt(position.place.head());
      out.writeFixedInt(position.place.tail());
      out.writeLong(position.line);
      out.writeString(position.start.charset());
      out.writeByte(position.mark);
      out.writeString(position.start.header());
      out.writeBoolean(position.start.isTorn());
      out.writeString(position.header);
      FILE.encode(position.file, out);
    }

    @Override
    public FilePosition decode(Decoder in) {
      int version = in.readByte();
      if (version > VERSION) {
        throw new ApusException(
            "A position in a file was stored by a newer release of Apus. Use that release.");
      }
      Fingerprint place = new Fingerprint(in.readLong(), in.readFixedInt(), in.readFixedInt());
      long line = in.readLong();
      String name = in.readString();
      // Format 1 spells UTF-8 as UTF_8, and has ASCII where nothing had named a character set.
      String charset = version > 1 ? name : name.replace('_', '-').replace("ASCII", "");
      char mark = (char) in.readByte();
      // Each line before it has at least one byte.
      boolean isPlace = version >= 1 && line >= 1 && line - 1 <= place.offset();
      if (!isPlace || !NumberParser.isMark(mark) || !TextEncoding.isKnown(charset)) {
        throw new CodecException("Damaged data: these bytes are no position in a file");
      }
      if (version == 1) {
        return new FilePosition(
            place, line, FilePreamble.PLAIN.in(charset), "", mark, Optional.empty());
      }
      FilePreamble start = new FilePreamble(charset, in.readString(), in.readBoolean());
      return new FilePosition(place, line, start, in.readString(), mark, FILE.decode(in));
    }

    @Override
    public Schema schema() {
      return Schema.opaque("file-position");
    }

    @Override
    public boolean isImmutable() {
      return true;
    }
  }
}
