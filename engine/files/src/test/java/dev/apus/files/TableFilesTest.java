package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 -2 0 NA                            | Long
          1 007                                | String
          -05                                  | String
          +4930123456                          | String
          192.168.100.200                      | String
          9223372036854775807                  | Long
          9223372036854775808                  | BigDecimal
          1 0.1 1e-3                           | BigDecimal
          1.5 NaN                              | String
          true FALSE                           | Boolean
          yes no                               | String
          true 1                               | String
          2024-03-31 2024/04/01                | LocalDate
          2024-03-31 2024-03-31T14:05:00.123456Z | Instant
          2024-03-31T14:05:00.1234567Z         | String
          2024-02-30                           | String
          03/04/2024                           | String
          NA                                   | String
          """)
  void theGuessIsTheNarrowestTypeThatLosesNothing(String cells, String type) throws Exception {
    TableFiles files = file("id,v\n1," + cells.replace(" ", "\n1,") + "\n");

    assertThat(described(files)).containsExactly("id Long", "v " + type);
    assertThat(rows(files))
        .hasSize(cells.split(" ", -1).length)
        .doesNotHaveAnyElementsOfTypes(Reading.Rejected.class);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 007, String",
    "1, -01, String",
    "1, 1.5, BigDecimal",
    "1, 99999999999999999999, BigDecimal",
    "1.5, 00.5, String",
    "1.5, n/a, String",
    "true, 1, String",
    "2024-03-31, 2024-03-31 14:05, Instant",
    "2024-03-31 14:05, 2024-03-31T14:05:00.000000001Z, String",
    "2024-03-31 14:05, 1711893900, String"
  })
  void aLaterValueThatRefutesTheGuessStopsTheReadingWithATypeThatTakesIt(
      String usual, String odd, String wider) throws Exception {
    // In the midst of the file a row takes the fast path, and at its end the other.
    for (int after : List.of(0, 50)) {
      String row = "a," + usual + "\n";
      TableFiles files = file("k,v\n" + row.repeat(50) + "a," + odd + "\n" + row.repeat(after));

      assertThatThrownBy(() -> rows(files, guessed(files.guessColumns(10))))
          .isInstanceOf(ApusException.class)
          .hasMessageContainingAll("line 52: v '" + odd + "'", "Take " + wider);
    }
  }

  @Test
  void aTypeThatIsGivenConvertsOrRejects() throws Exception {
    TableFiles files = file("n,t\n007,2024-03-31T14:05:00.123456789Z\nx,\n,\n");
    List<FileColumn> columns =
        List.of(
            FileColumn.of(List.of("n"), Long.class).required(),
            FileColumn.of(List.of("t"), Instant.class));

    assertThat(rows(files, columns))
        .containsExactly(
            List.of(7L, Instant.parse("2024-03-31T14:05:00.123456Z")),
            new Reading.Rejected("n 'x' is not a number", "x,"),
            new Reading.Rejected("n is missing", ","));
  }

  @Test
  void aMalformedRowOrASecondHeaderRefutesNothing() throws Exception {
    TableFiles files = file("n,name\n1,a\nSmith,J,2\nname,n\nb,3\n");

    assertThat(rows(files))
        .containsExactly(
            List.of(1L, "a"),
            new Reading.Rejected("the row has 3 cells, and the header 2", "Smith,J,2"),
            new Reading.Rejected("the row repeats the header", "name,n"),
            List.of(3L, "b"));
  }

  @Test
  void everyColumnGetsANameOfItsOwn() throws Exception {
    TableFiles files = file(",a,a,a_2,A,empty,\n0,1,2,3,4,,\n");

    assertThat(described(files))
        .containsExactly(
            "column1 Long", "a Long", "a_3 Long", "a_2 Long", "A Long", "empty String");
    assertThat(rows(files)).containsExactly(Arrays.asList(0L, 1L, 2L, 3L, 4L, null));
    assertThat(described(file("1;x\n").withoutHeader()))
        .containsExactly("column1 Long", "column2 String");
    assertThat(rows(file("1;x\n").withoutHeader())).containsExactly(List.of(1L, "x"));
  }

  @Test
  void aTitleIsPassedOverAndTheSeparatorAndDecimalMarkAreFound() throws Exception {
    TableFiles files = file("Prices, in euros;\n\nitem;price\ntea;1.234,50\nrye;2,25\nfig;3,125\n");

    assertThat(rows(files))
        .containsExactly(
            List.of("tea", new BigDecimal("1234.50")),
            List.of("rye", new BigDecimal("2.25")),
            List.of("fig", new BigDecimal("3.125")));
  }

  @Test
  void whichColumnsAreReadDoesNotChangeTheNumberOfRows() throws Exception {
    TableFiles files = file("a,b\n" + "x,1\n,\n,2\n\nb,3\n".repeat(20));

    assertThat(rows(files)).hasSize(80);
    assertThat(rows(files, List.of(FileColumn.of(List.of("a"), String.class)))).hasSize(80);
  }

  @Test
  void aColumnWithoutValuesOrWithAFewOddOnesSaysSo() throws Exception {
    assertThat(file("a,b\n").guessColumns(10))
        .extracting(ColumnGuess::hasValues)
        .containsExactly(false, false);
    assertThat(file("").guessColumns(10)).isEmpty();
    assertThat(file("a,b\n1,x\n2,y\nn/a,3\n").guessColumns(10))
        .extracting(ColumnGuess::oddValue)
        .containsExactly(Optional.of("n/a"), Optional.empty());
  }

  @Test
  void jsonKeepsItsOwnTypesItsNestingAndItsDigits() throws Exception {
    TableFiles files =
        file(
            """
            {"id": "7", "d": {"n": 1, "N": 0.10000000000000000001}, "tags": [1.50, "a"], "mixed": 1}
            {"id": "8", "d": {"N": 2}, "at": "2024-03-31T14:05:00Z", "mixed": {"x": true}}
            """);

    assertThat(described(files))
        .containsExactly(
            "id String", "d.n Long", "d.N BigDecimal", "tags String", "mixed String", "at Instant");
    assertThat(rows(files))
        .containsExactly(
            Arrays.asList(
                "7", 1L, new BigDecimal("0.10000000000000000001"), "[1.50,\"a\"]", "1", null),
            Arrays.asList(
                "8",
                null,
                new BigDecimal("2"),
                null,
                "{\"x\":true}",
                Instant.parse("2024-03-31T14:05:00Z")));
  }

  @Test
  void aDocumentOfJsonIsRefused() throws Exception {
    assertThatThrownBy(() -> file("[\n{\"a\": 1},\n{\"a\": 2}\n]\n").guessColumns(10))
        .hasMessageContaining("jq -c");
    assertThatThrownBy(() -> file("{\n\"a\": 1\n}\n").guessColumns(10))
        .hasMessageContaining("jq -c");
  }

  @Test
  void foldersGiveColumnsAndFilesMayBeGzipped() throws Exception {
    Files.write(
        Files.createDirectory(folder.resolve("Sale_Day=1")).resolve("a.gz"),
        Reading.gzip("n\n5\n".getBytes(UTF_8)));
    Files.writeString(
        Files.createDirectory(folder.resolve("Sale_Day=x")).resolve("b.csv"), "n\n6\n");

    assertThat(TableFiles.at(folder).guessColumns(1))
        .extracting(ColumnGuess::type)
        .containsExactly(Long.class, String.class);
    assertThat(described(TableFiles.at(folder))).containsExactly("n Long", "Sale_Day String");
    assertThat(rows(TableFiles.at(folder))).containsExactly(List.of(5L, "1"));
  }

  @Test
  void rowsArePrintedWithoutNeedlessExponentsAndTellNullFromEmptyText() {
    RowShape<List<@Nullable Object>> shape =
        shapeOf(
            List.of(
                FileColumn.of(List.of("a", "b"), String.class),
                FileColumn.of(List.of("n"), Double.class)));
    List<List<@Nullable Object>> rows =
        List.of(
            Arrays.asList("", 1e10),
            Arrays.asList(null, 0.00001),
            Arrays.asList("x,\"", 1e300),
            Arrays.asList(" y", new BigDecimal("1E+3")));
    StringWriter out = new StringWriter();

    rows.forEach(shape.printTo(out));

    assertThat(out)
        .hasToString("a.b,n\n\"\",10000000000.0\n,0.00001\n\"x,\"\"\",1.0E300\n\" y\",1000\n");
    assertThat(JsonMessages.writer(shape).apply(rows.get(3)))
        .isEqualTo("{\"a\":{\"b\":\" y\"},\"n\":1000}");
  }

  private TableFiles file(String content) throws IOException {
    return TableFiles.at(Files.writeString(folder.resolve("table"), content));
  }

  private static List<String> described(TableFiles files) {
    return guessed(files.guessColumns(100)).stream()
        .map(column -> column.name() + " " + column.type().getSimpleName())
        .toList();
  }

  private static List<FileColumn> guessed(List<ColumnGuess> guesses) {
    return guesses.stream()
        .map(
            guess ->
                FileColumn.of(guess.path(), guess.type())
                    .guessed(type -> "Take " + type.getSimpleName()))
        .toList();
  }

  private static List<Object> rows(TableFiles files) throws Exception {
    return rows(files, guessed(files.guessColumns(100)));
  }

  @SuppressWarnings("unchecked") // All sources of files have such positions.
  private static List<Object> rows(TableFiles files, List<FileColumn> columns) throws Exception {
    return Reading.values((Source<?, FilePosition>) files.read(shapeOf(columns)));
  }

  /** Its rows are never stored. */
  @SuppressWarnings("unchecked")
  private static RowShape<List<@Nullable Object>> shapeOf(List<FileColumn> columns) {
    return new RowShape<>(
        (Class<List<@Nullable Object>>) (Class<?>) List.class,
        (Codec<List<@Nullable Object>>) (Codec<?>) Codec.listOf(Codec.STRING),
        columns,
        values -> Arrays.asList(values.clone()),
        List::get);
  }
}
