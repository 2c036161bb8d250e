package dev.apus.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into whole records, and decodes them. Where a record ends depends on its bytes alone,
 * never on how many had arrived or on where reading began.
 */
final class RecordScanner implements Closeable {
  static final int MAX_RECORD_BYTES = 1 << 20;
  static final int TOP_LINES = 100;

  private static final int EXCERPT_BYTES = 4 * BadRecord.MAX_TEXT;
  private static final String LINE_TOO_LONG = "the line is longer than 1 MiB";
  private static final String ASK_FOR_CHARSET =
      "Give the file's character set with --charset or the source's charset, such as windows-1252 or UTF-16LE";
  private static final int WAITING = -10;
  private static final int TOO_LONG = -11;

  final SlidingBuffer window;
  private final ReadOptions options;
  private final FilePreamble start;
  private final boolean following;
  private final boolean skipsNul;
  private final TextEncoding encoding;
  private final CharsetDecoder decoder;
  private final int width;
  private RecordEnds ends;
  private long nextLine;

  /** Stands in for the position while a line that is too long is being passed over. */
  private @Nullable Fingerprint beforeLongLine;

  /**
   * The offset of the last line end that was found inside quotes. Without it, each of many lines
   * that leave a quote open would cost a search of the longest record's length.
   */
  private long quotedTo;

  private long line;
  private int from;
  private int length;
  private String text = "";
  private @Nullable String fault;
  private boolean waitsInQuotes;

  private RecordScanner(
      SlidingBuffer window, OpenRequest opening, FilePreamble start, String separators) {
    this.window = window;
    this.start = start;
    options = opening.options();
    following = options.following;
    skipsNul = !options.isFirstEdition && !options.separators.equals("\0");
    encoding = new TextEncoding(start.charset());
    decoder = encoding.charset.newDecoder();
    width = encoding.width;
    nextLine = opening.position() == null ? 1 : opening.position().line;
    ends = new RecordEnds(encoding, separators);
  }

  /** Returns null if too little of the file is there to tell its encoding. */
  static @Nullable RecordScanner open(OpenRequest opening, String separators) throws IOException {
    ReadOptions options = opening.options();
    FilePosition position = opening.position();
    SlidingBuffer window = new SlidingBuffer(opening.file(), opening.name(), options.following);
    String marked = null;
    try {
      window.open(position == null ? null : position.place);
      marked = position == null ? TextEncoding.markedIn(window, options.following) : "";
    } finally {
      if (marked == null) {
        window.close();
      }
    }
    FilePreamble start =
        opening.start().in(opening.start().charset().isEmpty() ? options.charset : "");
    return marked == null ? null : new RecordScanner(window, opening, start.in(marked), separators);
  }

  void separateBy(char separator) {
    ends = new RecordEnds(encoding, String.valueOf(separator));
    quotedTo = 0;
  }

  /** Moves to the next record, and returns whether there is a whole one. */
  boolean next() throws IOException {
    waitsInQuotes = false;
    if (beforeLongLine != null) {
      return passLongLine();
    }
    if (!reachRecord()) {
      return false;
    }
    fault = null;
    int measured = measure(ends.hasCells());
    if (measured >= 0 && ends.hasSkipped) {
      quotedTo = 0;
      measured = measure(/* heedQuotes= */ true);
    }
    if (measured < 0 && measured != WAITING && ends.hasCells()) {
      // Only the first line is given up, since the others may be rows that a stray quote swallowed.
      fault = quoteFault(measured);
      measured = measure(/* heedQuotes= */ false);
    }
    if (measured == WAITING) {
      waitsInQuotes = ends.quotedLength > 0;
      return false;
    }
    if (measured == TOO_LONG) {
      fault = LINE_TOO_LONG;
      text = new String(window.bytes, window.start(), EXCERPT_BYTES, encoding.charset);
      beforeLongLine = window.place();
      return passLongLine();
    }
    take(measured);
    decode();
    boolean minds = skipsNul && start.charset().isEmpty() && (line == 1 || !ends.hasCells());
    if (minds && text.indexOf('\0') >= 0) {
      // Each line of UTF-16 has them. A later line alone is more likely what a crash has left.
      fault = line == 1 ? "the line has NUL bytes. " + ASK_FOR_CHARSET : "the line has NUL bytes";
    }
    if (line == 1 && start.isTorn() && length > 0) {
      fault = "the line is the rest of one that a rotation has cut";
    }
    return true;
  }

  /** What a followed file has of another record, once {@link #next} has found no whole one. */
  Optional<UnfinishedRecord> unfinished() {
    return following && (window.available() > 0 || beforeLongLine != null)
        ? Optional.of(
            new UnfinishedRecord(nextLine, waitsInQuotes, window.content.identity().modified()))
        : Optional.empty();
  }

  /** Moves to the next row, and returns whether there is one that may still show the layout. */
  boolean nextNearTop() throws IOException {
    return window.offset() <= MAX_RECORD_BYTES && next() && line <= TOP_LINES;
  }

  /** How far a line may reach for {@link #passLine}. If none may be passed so, this is 0. */
  int plainLimit() {
    int at = window.start();
    boolean isAtLine =
        width == 1 && at > 0 && window.bytes[at - 1] == '\n' && beforeLongLine == null;
    return isAtLine ? at + Math.min(window.available(), MAX_RECORD_BYTES) : 0;
  }

  /** Moves past an ASCII line and its end, of which only the {@link #line} can then be asked. */
  void passLine(int byteCount) {
    window.consume(byteCount);
    line = nextLine++;
  }

  Path file() {
    return window.content.file;
  }

  /** The number of the record's first line. */
  long line() {
    return line;
  }

  void requireFaultless() throws BadCellException {
    if (fault != null) {
      throw new BadCellException(fault);
    }
  }

  boolean isUndecodable() {
    return fault != null && fault.endsWith(ASK_FOR_CHARSET);
  }

  ApusException refusal(String problem) {
    return new ApusException("%s, line %d: %s.".formatted(file(), line, problem));
  }

  /** For a record that {@link #isUndecodable}. */
  ApusException refusal() {
    return refusal(fault + ", or correct the line");
  }

  /** Whether {@link #text} is only the start of the line. */
  boolean isTooLong() {
    return LINE_TOO_LONG.equals(fault);
  }

  String text() {
    return text;
  }

  /** It is in the names of partitions, so where it can be, it is of bytes and not of text. */
  String digest() {
    boolean isOfText = options.isFirstEdition || width > 1 || isTooLong();
    byte[] bytes =
        isOfText ? text().getBytes(UTF_8) : Arrays.copyOfRange(window.bytes, from, from + length);
    return HexFormat.of().toHexDigits(Fingerprint.checksum(bytes, 0, bytes.length));
  }

  FilePosition position(String header, char mark) {
    Fingerprint place = beforeLongLine != null ? beforeLongLine : window.place();
    Optional<FileAttributes> file = Optional.of(window.content.identity());
    return new FilePosition(place, nextLine, start, header, mark, file);
  }

  @Override
  public void close() throws IOException {
    window.close();
  }

  /**
   * Passes what came late of the previous record's line end, and returns whether more follows. It
   * also passes zeros, which a file has before the next line if it was truncated under its writer.
   */
  private boolean reachRecord() throws IOException {
    while (has(width)) {
      int previous = nextLine == 1 ? '\n' : unitAt(-width);
      if (previous == '\n' || previous == 0 || (previous == '\r' && unitAt(0) != '\n')) {
        if (!skipsNul || unitAt(0) != 0) {
          return true;
        }
      } else if (!RecordEnds.isLineEnd(unitAt(0))) {
        throw new ApusException(
            "Line %s of %s was read as the file's last, and has grown since. A file that is still being written must be followed from the start."
                .formatted(nextLine - 1, file()));
      }
      window.consume(width);
    }
    return !following && window.available() > 0;
  }

  private int measure(boolean heedQuotes) throws IOException {
    int limit = MAX_RECORD_BYTES + width;
    while (true) {
      int seen = Math.min(window.available(), limit);
      int at = window.start();
      int known = (int) Math.max(0, quotedTo - window.offset());
      int measured = ends.measure(window.bytes, at, at + seen, heedQuotes, known);
      quotedTo = Math.max(quotedTo, window.offset() + ends.quotedLength);
      if (measured >= 0 || measured == RecordEnds.STRAY_QUOTE) {
        return measured;
      }
      if (seen == limit) {
        return TOO_LONG;
      }
      if (!window.fill()) {
        if (following) {
          return WAITING;
        }
        return measured == RecordEnds.NO_LINE_END ? seen : measured;
      }
    }
  }

  private static String quoteFault(int measured) {
    return switch (measured) {
      case TOO_LONG -> "a quote is not closed within 1 MiB";
      case RecordEnds.OPEN_QUOTE -> "a quote is not closed";
      default -> "a quote is not closed at the end of its cell";
    };
  }

  private boolean passLongLine() throws IOException {
    int rest;
    do {
      int at = window.start();
      rest = ends.measure(window.bytes, at, at + window.available(), /* heedQuotes= */ false, 0);
      if (rest < 0) {
        window.consume(window.available() - window.available() % width);
      }
    } while (rest < 0 && window.fill());
    if (rest < 0 && following) {
      return false;
    }
    take(rest < 0 ? window.available() : rest);
    beforeLongLine = null;
    return true;
  }

  private void take(int measured) throws IOException {
    int taken = Math.min(measured + width, window.available());
    if (taken > measured
        && unitAt(measured) == '\r'
        && has(taken + width)
        && unitAt(taken) == '\n') {
      taken += width;
    }
    from = window.start() + ends.marksLength;
    length = measured - ends.marksLength;
    window.consume(taken);
    line = nextLine;
    nextLine += ends.lines;
  }

  private void decode() {
    try {
      text =
          ends.isAscii
              ? new String(window.bytes, from, length, ISO_8859_1)
              : decoder.decode(ByteBuffer.wrap(window.bytes, from, length)).toString();
    } catch (CharacterCodingException e) {
      text = new String(window.bytes, from, length, encoding.charset);
      fault = "the line is not " + encoding.charset + ". " + ASK_FOR_CHARSET;
    }
  }

  private boolean has(int count) throws IOException {
    while (window.available() < count) {
      if (!window.fill()) {
        return false;
      }
    }
    return true;
  }

  private int unitAt(int distance) {
    return encoding.unitAt(window.bytes, window.start() + distance);
  }
}
