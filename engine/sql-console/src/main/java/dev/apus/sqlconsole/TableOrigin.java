package dev.apus.sqlconsole;

import dev.apus.connector.Source;
import dev.apus.files.ColumnGuess;
import dev.apus.files.RowShape;
import dev.apus.files.TableFiles;
import dev.apus.sql.Row;
import java.nio.file.Path;
import java.util.List;

/** Where a table's rows come from. */
interface TableOrigin {
  /** What must stay the same while a job lives. */
  String identity();

  List<ColumnGuess> guessColumns(int rows);

  /**
   * The source of a table in which a later row may replace an earlier, or of one that only grows.
   */
  Source<Row, ?> read(RowShape<Row> shape, boolean hasPrimaryKey);

  /** Known by its last name alone, so that the folder around it can be moved. */
  record InFiles(Path path, TableFiles files) implements TableOrigin {
    @Override
    public String identity() {
      return String.valueOf(path.toAbsolutePath().normalize().getFileName());
    }

    @Override
    public List<ColumnGuess> guessColumns(int rows) {
      return files.guessColumns(rows);
    }

    @Override
    public Source<Row, ?> read(RowShape<Row> shape, boolean hasPrimaryKey) {
      return (hasPrimaryKey ? files.inOrder() : files).read(shape);
    }
  }
}
