package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SourceOutput;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through a CSV file's rows, under the header that is in force for each. */
final class CsvCursor<R> extends RecordCursor<R> {
  private static final String A_HEADER = "the row repeats the header";

  private final OpenRequest opening;
  private final List<String> wanted;
  private RowParser<R> rows;
  private PlainRows<R> plainRows;
  private boolean isHeaderAtTop;
  private boolean isLookingAhead;

  private CsvCursor(OpenRequest opening, RecordScanner scanner, RowParser<R> rows) {
    super(scanner);
    this.opening = opening;
    wanted = rows.type.columnsSoughtIn(opening.name());
    goOnWith(rows);
  }

  static <R> @Nullable CsvCursor<R> open(OpenRequest opening, RowType<R> type)
      throws IOException, HeaderSearch.IsJson {
    FilePosition from = opening.position();
    if (from != null) {
      // A file that has changed is reported as that, before anything is made of its first lines.
      requireNonNull(RecordScanner.open(opening, RecordEnds.NO_CELLS)).close();
    }
    List<String> wanted = type.columnsSoughtIn(opening.name());
    String known = from == null ? opening.start().header() : from.header;
    HeaderSearch.Found found =
        known.isEmpty()
            ? HeaderSearch.in(opening.at(null), wanted)
            : new HeaderSearch.Found(CsvLayout.of(known, opening.options(), wanted), null, false);
    if (found == null) {
      return null;
    }
    char mark = from == null ? NumberParser.UNKNOWN_MARK : from.mark;
    RowParser<R> rows = new RowParser<>(opening, type, found.header(), mark);
    RecordScanner scanner =
        RecordScanner.open(from == null ? opening.at(found.end()) : opening, ",");
    if (scanner == null) {
      return null;
    }
    CsvCursor<R> cursor = new CsvCursor<>(opening, scanner, rows);
    cursor.isHeaderAtTop = known.isEmpty();
    cursor.hasPassedData = found.hasPassedData() && !opening.options().isFirstEdition;
    return cursor;
  }

  @Override
  boolean advance(SourceOutput<R> out) throws IOException {
    R plain = plainRows.next();
    if (plain != null) {
      out.emit(plain, scanner.line());
    }
    return plain != null || super.advance(out);
  }

  @Override
  FilePosition position() {
    return scanner.position(isHeaderAtTop ? "" : header, rows.numbers.decimalMark);
  }

  @Override
  @Nullable R parse(String row) throws BadCellException, IOException {
    // Files that were joined have such rows. With one column, it may as well be a value.
    if (!row.isEmpty() && row.equals(header) && rows.header.width() > 1) {
      throw new BadCellException(A_HEADER);
    }
    R record;
    try {
      scanner.requireFaultless();
      record = parseWithMark(row);
    } catch (BadCellException e) {
      throw takeIfHeader(row, /* isRecord= */ false) ? new BadCellException(A_HEADER) : e;
    }
    if (record != null && rows.namesAColumn() && takeIfHeader(row, /* isRecord= */ true)) {
      throw new BadCellException(A_HEADER);
    }
    return record;
  }

  private void goOnWith(RowParser<R> parser) {
    rows = parser;
    plainRows = new PlainRows<>(scanner, parser);
    header = parser.header.text();
    scanner.separateBy(parser.header.separator());
  }

  /**
   * A number that could be either is never rejected: whether the rows below show its mark depends
   * on how many there are so far, and a second reading must give what the first gave.
   */
  private @Nullable R parseWithMark(String row) throws IOException, BadCellException {
    NumberParser numbers = rows.numbers;
    try {
      return rows.parse(row);
    } catch (BadCellException e) {
      if (!numbers.isInDoubt(e) || isLookingAhead) {
        throw e;
      }
      if (numbers.decimalMark == NumberParser.UNKNOWN_MARK) {
        numbers.setMark(markBelow());
      }
      if (!numbers.knowsMark()) {
        throw scanner.refusal(e.complaint());
      }
      return rows.parse(row);
    }
  }

  private char markBelow() throws IOException {
    try {
      CsvCursor<R> ahead = requireNonNull(open(opening.at(position()), rows.type));
      ahead.isLookingAhead = true;
      NumberParser below = ahead.rows.numbers;
      TrialRead.of(ahead, seen -> seen.rows < TrialRead.MAX_ROWS && !below.knowsMark());
      return below.decimalMark;
    } catch (FileChangedException | NoSuchFileException | HeaderSearch.IsJson rotated) {
      return NumberParser.UNKNOWN_MARK;
    }
  }

  /** A sink quotes text that is a column's name, so that it is not taken for a header here. */
  private boolean takeIfHeader(String row, boolean isRecord) throws IOException {
    CsvLayout old = rows.header;
    boolean isFirst = scanner.line() == 1 && !opening.start().isTorn();
    if (opening.options().isFirstEdition
        || header.isEmpty()
        || (isRecord && row.contains("\"") && !old.quotesAll())
        || !(isFirst || rows.names.stream().anyMatch(ColumnNames.loosely(row)::contains))) {
      return false;
    }
    CsvLayout next = CsvLayout.of(row, opening.options(), wanted);
    boolean isComplete = next.lacking(wanted).isEmpty();
    boolean isAlike = rows.names.size() - next.lacking(List.copyOf(rows.names)).size() > 1;
    if (isComplete && isAlike) {
      char mark =
          next.separator() == old.separator()
              ? rows.numbers.decimalMark
              : NumberParser.UNKNOWN_MARK;
      goOnWith(new RowParser<>(opening, rows.type, next, mark));
      isHeaderAtTop = false;
      return true;
    }
    boolean isSuspect =
        isComplete || next.sharesAColumnWith(old) || (isFirst && next.width() >= old.width());
    if (!isRecord && (isAlike || (isSuspect && next.isAllWords()))) {
      throw scanner.refusal(
          "this looks like a header with the columns %s, and the job needs %s. Correct or remove what begins there"
              .formatted(ColumnNames.listed(next.names()), ColumnNames.listed(wanted)));
    }
    return false;
  }
}
