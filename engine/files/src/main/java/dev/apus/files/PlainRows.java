package dev.apus.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for the rows that most files consist of: ASCII, without quotes, as wide as the header
 * and faultless. It reads such a row in one pass over its bytes, and leaves any other untouched for
 * {@link RowParser}, which would make the same record of it.
 */
final class PlainRows<R> {
  private static final int NONE = -1;
  private static final int KNOWN_CELLS = 1 << 13;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** A short cell that is no number. A key or a date is then parsed once, and is one object. */
  private record Known(int index, long first, long second, Object value) {
    boolean is(int otherIndex, long otherFirst, long otherSecond) {
      return first == otherFirst && second == otherSecond && index == otherIndex;
    }
  }

  private final RecordScanner scanner;
  private final RowParser<R> parser;
  private final byte separator;
  private final RowParser.@Nullable BoundColumn[] columns;

  /** Each cell has two places, side by side. */
  private final @Nullable Known[] known = new Known[KNOWN_CELLS];

  private final boolean applies;
  private final boolean keepsBlankRows;

  PlainRows(RecordScanner scanner, RowParser<R> parser) {
    this.scanner = scanner;
    this.parser = parser;
    separator = (byte) parser.header.separator();
    columns = new RowParser.BoundColumn[parser.header.width()];
    parser.columns.stream()
        .filter(one -> one.index() >= 0)
        .forEach(one -> columns[one.index()] = one);
    keepsBlankRows = parser.options.namesEveryColumn;
    // Each field needs a cell of its own, and no number may stand for a missing one, as -999 does.
    applies =
        Stream.of(columns).filter(Objects::nonNull).count() == parser.values.length
            && !String.valueOf(parser.options.missing).matches("[-.,\\d]+");
  }

  /** Moves the scanner past the next row and returns its record, if it is a plain one. */
  @Nullable R next() {
    char mark = parser.numbers.decimalMark;
    R record;
    try {
      record = applies ? read() : null;
    } catch (BadCellException foundAgainByTheParser) {
      record = null;
    }
    if (record == null) {
      parser.numbers.setMark(mark);
    }
    return record;
  }

  private @Nullable R read() throws BadCellException {
    byte[] bytes = scanner.window.bytes;
    int start = scanner.window.start();
    int limit = scanner.plainLimit();
    boolean isBlank = true;
    int to = start - 1;
    for (int index = 0; index < columns.length; index++) {
      int from = to + 1;
      to = endOfCell(bytes, from, limit);
      if (to == NONE || (index < columns.length - 1 && bytes[to] != separator)) {
        return null;
      }
      RowParser.BoundColumn column = columns[index];
      if (column != null) {
        Object value = valueOf(column, bytes, from, to);
        isBlank &= value == null || "".equals(value);
        parser.values[column.field()] = value;
      }
    }
    int lineFeed = bytes[to] == '\r' ? to + 1 : to;
    if (bytes[lineFeed] != '\n' || (isBlank && !keepsBlankRows) || isHeader(bytes, start, to)) {
      return null;
    }
    R record = parser.type.construct(parser.values);
    scanner.passLine(lineFeed + 1 - start);
    return record;
  }

  private @Nullable Object valueOf(RowParser.BoundColumn column, byte[] bytes, int from, int to)
      throws BadCellException {
    Class<?> type = (Class<?>) column.definition().type();
    boolean isNumber = Number.class.isAssignableFrom(type);
    if (isNumber || to - from > 2 * Long.BYTES) {
      boolean isPlain = isNumber && !(column.definition().isGuessed() && isPadded(bytes, from));
      Object plain = isPlain ? parser.numbers.readPlain(type, bytes, from, to) : null;
      return plain != null ? plain : parse(column, bytes, from, to);
    }
    long first = paddedAt(bytes, from, to - from);
    long second = paddedAt(bytes, from + Long.BYTES, to - from - Long.BYTES);
    int index = column.index();
    long mixed = (first * 0x9E3779B97F4A7C15L + second + index) * 0xD6E8FEB86659FD93L;
    int slot = (int) (mixed >>> Long.numberOfLeadingZeros(KNOWN_CELLS - 1)) & ~1;
    for (int place = slot; place <= slot + 1; place++) {
      Known cell = known[place];
      if (cell != null && cell.is(index, first, second)) {
        return cell.value;
      }
    }
    Object value = parse(column, bytes, from, to);
    if (value != null) {
      known[slot + 1] = known[slot];
      known[slot] = new Known(index, first, second, value);
    }
    return value;
  }

  private @Nullable Object parse(RowParser.BoundColumn column, byte[] bytes, int from, int to)
      throws BadCellException {
    String cell = CellParsers.trimmed(new String(bytes, from, to - from, ISO_8859_1));
    Object value = parser.valueOf(column.definition(), cell, /* isQuoted= */ false);
    if (parser.isName(value)) {
      throw new BadCellException("may be in a header");
    }
    return value;
  }

  /** Whether a number begins with a zero that its value would lose. */
  private static boolean isPadded(byte[] bytes, int from) {
    int first = bytes[from] == '-' ? from + 1 : from;
    return bytes[first] == '0' && bytes[first + 1] >= '0' && bytes[first + 1] <= '9';
  }

  /** Finds the next separator, control character, quote or byte beyond ASCII, eight at a time. */
  private int endOfCell(byte[] bytes, int from, int limit) {
    for (int at = from; at + 2 * Long.BYTES < limit; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      long ends =
          below(word, ' ')
              | below(word ^ (EACH_BYTE * '"'), 1)
              | below(word ^ (EACH_BYTE * separator), 1);
      if (ends != 0) {
        return at + Long.numberOfTrailingZeros(ends) / Byte.SIZE;
      }
    }
    return NONE;
  }

  /** Marks the bytes below a bound or beyond ASCII. A borrow may mark more after the first. */
  private static long below(long word, int bound) {
    return ((word - EACH_BYTE * bound) | word) & (EACH_BYTE << 7);
  }

  /** The word at an index, with all bits set beyond a number of bytes, which may be negative. */
  private static long paddedAt(byte[] bytes, int index, int length) {
    // In two steps, since a shift by 64 does nothing.
    int half = Math.max(0, Math.min(length, Long.BYTES)) * (Byte.SIZE / 2);
    return (long) WORDS.get(bytes, index) | (-1L << half << half);
  }

  private boolean isHeader(byte[] bytes, int from, int to) {
    String header = parser.header.text();
    return to - from == header.length()
        && bytes[from] == header.charAt(0)
        && header.equals(new String(bytes, from, to - from, ISO_8859_1));
  }
}
