package dev.apus.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.apus.ApusException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits rows into cells, with FastCSV. Spaces around a cell are dropped, unless it is quoted. */
final class CellSplitter extends Reader implements FieldModifier {
  /** Which cells of the last row were in quotes. */
  final BitSet quoted = new BitSet();

  private final char separator;
  private @Nullable Iterator<CsvRecord> parser;
  private Reader row = Reader.nullReader();
  private boolean hasOverrun;

  CellSplitter(char separator) {
    this.separator = separator;
  }

  static char checked(char separator) {
    if (separator > 127 || separator == '"' || RecordEnds.isLineEnd(separator)) {
      throw new ApusException(
          "A separator must be an ASCII character other than a quote or a line end.");
    }
    return separator;
  }

  /** There are no comments, but FastCSV wants their character to differ from the separator. */
  static char commentBeside(char separator) {
    return separator == '#' ? '!' : '#';
  }

  /** The cells of a row on its own, or none if its quotes do not fit this separator. */
  static List<String> cellsOf(String row, char separator) {
    return new CellSplitter(separator).split(row);
  }

  /** Keeps one parser for many rows, and gives it one at a time so that it never gets ahead. */
  List<String> split(String text) {
    row = new StringReader(text + '\n');
    hasOverrun = false;
    quoted.clear();
    Iterator<CsvRecord> rows = parser != null ? parser : newParser();
    parser = null;
    try {
      List<String> cells = rows.next().getFields();
      // Otherwise the parser may have a rest of the row, or take the input for ended.
      parser = hasOverrun || text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0 ? null : rows;
      return hasOverrun ? List.of() : cells;
    } catch (CsvParseException e) {
      return List.of();
    }
  }

  @Override
  public String modify(long line, int column, boolean isQuoted, String cell) {
    quoted.set(column, isQuoted);
    return isQuoted ? cell : CellParsers.trimmed(cell);
  }

  @Override
  public int read(char[] into, int at, int room) throws IOException {
    int count = row.read(into, at, room);
    hasOverrun |= count < 0;
    return count;
  }

  @Override
  public void close() {}

  private Iterator<CsvRecord> newParser() {
    int maxCells = RecordScanner.MAX_RECORD_BYTES + 1;
    return CsvReader.builder()
        .fieldSeparator(separator)
        .commentCharacter(commentBeside(separator))
        .trimWhitespacesAroundQuotes(true)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .build(CsvRecordHandler.of(cells -> cells.maxFields(maxCells).fieldModifier(this)), this)
        .iterator();
  }
}
