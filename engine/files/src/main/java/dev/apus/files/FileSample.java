package dev.apus.files;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of an input's files as text, to guess its columns. */
final class FileSample {
  private final ReadOptions options;
  private final SampledField table;
  private List<String> header = List.of();
  private long rowsLeft;
  private Optional<String> firstProblem = Optional.empty();

  FileSample(ReadOptions options, int rows) {
    this.options = options;
    table = new SampledField(new CellTypes(options));
    rowsLeft = rows;
  }

  List<ColumnGuess> columns() throws IOException {
    List<String> names = options.input.names(options);
    Map<String, String> folderNames = new LinkedHashMap<>();
    for (String name : names) {
      SourcePath.namedColumnsOf(name)
          .forEach((column, value) -> folderNames.putIfAbsent(ColumnNames.loosely(column), column));
      if (rowsLeft > 0) {
        read(new OpenRequest(options, name, FilePreamble.PLAIN));
      }
    }
    if (firstProblem
        .filter(problem -> !table.hasFields() || problem.contains(JsonRecords.DOCUMENT))
        .isPresent()) {
      throw new ApusException(firstProblem.get());
    }
    // The folders of all files are known already, and those of the first are seldom typical.
    folderNames.keySet().removeAll(ColumnNames.loosely(header));
    for (String name : names) {
      SourcePath.columnsOf(name)
          .forEach(
              (loose, value) ->
                  Optional.ofNullable(folderNames.get(loose))
                      .ifPresent(column -> table.field(column).addCell(value)));
    }
    return table.columns(List.of()).stream().filter(this::isColumn).toList();
  }

  /** A separator at the end of each line leaves a column with neither a name nor values. */
  private boolean isColumn(ColumnGuess guess) {
    String name = guess.path().get(0);
    return guess.hasValues()
        || !options.hasHeader
        || !name.equals(ColumnNames.UNNAMED + (header.indexOf(name) + 1));
  }

  private void read(OpenRequest opening) throws IOException {
    try {
      readCsv(opening);
    } catch (HeaderSearch.IsJson e) {
      JsonRecords<?> json =
          new JsonRecords<>(RowType.of(RowShape.ofText(List.of()), options), options);
      take(
          opening,
          JsonRecords.lines(opening, line -> line.isBlank() ? null : json.readTree(line)),
          table::addJson);
    } catch (HeaderSearch.Lacking | FileChangedException | NoSuchFileException e) {
      // The job says what is wrong with such a file, if it is still there and lacks what is needed.
      firstProblem = firstProblem.or(() -> Optional.ofNullable(e.getMessage()));
    }
  }

  private void readCsv(OpenRequest opening) throws IOException, HeaderSearch.IsJson {
    header = header.isEmpty() ? HeaderGuess.in(opening) : header;
    List<SampledField> columns = header.stream().map(table::field).toList();
    if (!columns.isEmpty()) {
      take(
          opening,
          CsvCursor.open(opening, RowType.of(RowShape.ofText(header), options)),
          cells -> {
            for (int i = 0; i < columns.size(); i++) {
              if (cells[i] instanceof String cell) {
                columns.get(i).addCell(cell);
              }
            }
          });
    }
  }

  private <T> void take(OpenRequest opening, @Nullable RecordCursor<T> cursor, Consumer<T> action)
      throws IOException {
    TrialRead<T> probe = TrialRead.of(cursor, seen -> seen.rows < rowsLeft, action);
    rowsLeft -= probe.rows;
    if (!probe.firstProblem.isEmpty()) {
      firstProblem = firstProblem.or(() -> Optional.of(opening.name() + ", " + probe.firstProblem));
    }
  }
}
