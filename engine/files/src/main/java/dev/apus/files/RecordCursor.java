package dev.apus.files;

import dev.apus.connector.SourceOutput;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Goes through the records of one open file. */
abstract class RecordCursor<T> implements Closeable {
  interface LineParser<T> {
    @Nullable T parse(String line) throws BadCellException, IOException;
  }

  final RecordScanner scanner;

  /** The header in force, if there is one. */
  String header = "";

  /** Whether lines that may be data have been passed over on the way to it. */
  boolean hasPassedData;

  RecordCursor(RecordScanner scanner) {
    this.scanner = scanner;
  }

  /** For a format with one record on each line. */
  static <T> @Nullable RecordCursor<T> ofLines(OpenRequest opening, LineParser<T> parser)
      throws IOException {
    RecordScanner lines = RecordScanner.open(opening, RecordEnds.NO_CELLS);
    if (lines == null) {
      return null;
    }
    return new RecordCursor<>(lines) {
      @Override
      @Nullable T parse(String line) throws BadCellException, IOException {
        scanner.requireFaultless();
        return parser.parse(line);
      }
    };
  }

  /** Makes a record of the scanner's text, or returns null if that is passed over. */
  abstract @Nullable T parse(String text) throws BadCellException, IOException;

  /** Emits or rejects at most one record. Returns false if there is nothing more now. */
  boolean advance(SourceOutput<T> out) throws IOException {
    if (!scanner.next()) {
      return false;
    }
    try {
      Optional.ofNullable(parse(scanner.text())).ifPresent(one -> out.emit(one, scanner.line()));
    } catch (BadCellException e) {
      if (e.isFatal) {
        throw scanner.refusal(e.complaint());
      }
      out.reject(scanner.line(), e.complaint(), scanner.text());
    }
    return true;
  }

  FilePosition position() {
    return scanner.position("", NumberParser.UNKNOWN_MARK);
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
