package dev.apus.files;

/**
 * Finds where a record ends in undecoded bytes, which the CSV parser cannot tell. It knows of
 * quotes only as far as they hide line ends.
 */
final class RecordEnds {
  /** In place of separators, for text whose quotes mean nothing. */
  static final String NO_CELLS = "";

  /** The bytes ran out, outside quotes. */
  static final int NO_LINE_END = -1;

  /** The bytes ran out, inside quotes. */
  static final int OPEN_QUOTE = -2;

  /** A quoted cell goes on after its closing quote. */
  static final int STRAY_QUOTE = -3;

  private final TextEncoding encoding;
  private final int width;
  private final String separators;

  /** How many lines the record last measured spans. */
  int lines;

  /** How many of its first bytes are byte order marks, and no part of its text. */
  int marksLength;

  /** How far into it the last line end inside quotes is, or 0. */
  int quotedLength;

  /** Whether part of it was skipped, in which case only its length is known. */
  boolean hasSkipped;

  /** Whether each of its bytes is a character. */
  boolean isAscii;

  RecordEnds(TextEncoding encoding, String separators) {
    this.encoding = encoding;
    this.separators = separators;
    width = encoding.width;
  }

  static boolean isLineEnd(int unit) {
    return unit == '\n' || unit == '\r';
  }

  /**
   * Returns the length of the record that begins a range, without its line end, or one of the
   * negative constants.
   *
   * @param knownLength the {@link #quotedLength} of an earlier record, counted from this one. If
   *     this is in quotes at a line end before that, it must go on as the other did, so it skips
   *     there
   */
  int measure(byte[] bytes, int from, int to, boolean heedQuotes, int knownLength) {
    lines = 1;
    marksLength = encoding.marksAt(bytes, from, to);
    quotedLength = 0;
    hasSkipped = false;
    isAscii = width == 1;
    boolean quoted = false;
    int first = from + marksLength;
    int last = to - width;
    for (int at = skipPlain(bytes, first, to); at <= last; at = skipPlain(bytes, at + width, to)) {
      int unit = encoding.unitAt(bytes, at);
      if (isLineEnd(unit)) {
        if (!quoted) {
          return at - from;
        }
        lines += unit == '\n' && encoding.unitAt(bytes, at - width) == '\r' ? 0 : 1;
        hasSkipped |= at < from + knownLength;
        at = Math.max(at, from + knownLength);
        quotedLength = at - from;
      } else if (unit < 0) {
        isAscii = false;
      } else if (unit == '"' && heedQuotes) {
        if (!quoted) {
          quoted = isAtEdgeOfCell(bytes, at, -width, first, last);
        } else if (at + width <= last && encoding.unitAt(bytes, at + width) == '"') {
          at += width;
        } else if (isAtEdgeOfCell(bytes, at, width, first, last)) {
          quoted = false;
        } else {
          return STRAY_QUOTE;
        }
      }
    }
    return quoted ? OPEN_QUOTE : NO_LINE_END;
  }

  boolean hasCells() {
    return !separators.isEmpty();
  }

  /** Line ends, the quote and, being negative, all bytes beyond ASCII fail this one comparison. */
  private int skipPlain(byte[] bytes, int from, int to) {
    int at = from;
    while (width == 1 && at < to && bytes[at] > '"') {
      at++;
    }
    return at;
  }

  /** Whether only spaces lie between a quote and the edge of its cell, in a step's direction. */
  private boolean isAtEdgeOfCell(byte[] bytes, int quote, int step, int first, int last) {
    for (int at = quote + step; at >= first && at <= last; at += step) {
      int unit = encoding.unitAt(bytes, at);
      if (isLineEnd(unit) || separators.indexOf(unit) >= 0) {
        break;
      }
      if (unit != ' ') {
        return false;
      }
    }
    return true;
  }
}
