package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which files of a folder are read, and what their folders add to them. */
class FoldersTest {
  record Row(Optional<String> city, int day, double value) {}

  @TempDir Path folder;

  @Test
  void aFolderIsReadAsSparkWritesIt() throws IOException {
    create(
        "top.csv",
        "day=1/part-0.csv",
        "day=2/_h=00/part-0.csv",
        "_SUCCESS",
        "day=1/_SUCCESS",
        "day=1/.part-0.csv.crc",
        "day=1/_committed_7",
        "day=1/part-1.csv._COPYING_",
        "day=1_$folder$",
        "_temporary/0/day=3/part-0.csv",
        "_spark_metadata/0");

    assertThat(
            logOf(
                () ->
                    assertThat(Text.lines(folder).partitions())
                        .containsExactly("day=1/part-0.csv", "day=2/_h=00/part-0.csv", "top.csv")))
        .isEmpty();
    assertThat(Text.lines(folder).matching("part-*").partitions()).hasSize(2);
  }

  @Test
  void whatIsLeftOutIsNamedOnceAndAGlobReachesIt() throws IOException {
    create("top.csv", "_notes.csv", "2024/05/a.csv", "2024/b.txt", "2024/_temporary/c.csv");
    TextSource source = Text.lines(folder);

    assertThat(
            logOf(
                () ->
                    assertThat(List.of(source.partitions(), source.partitions()))
                        .containsOnly(List.of("top.csv"))))
        .hasLineCount(2)
        .contains("2024 is left out", "_notes.csv is left out");
    assertThat(source.matching("**/*.csv").partitions())
        .containsExactly("2024/05/a.csv", "top.csv");
    assertThat(source.matching("2024/*").partitions()).containsExactly("2024/b.txt");
    assertThat(source.matching("{*,**/_*}").partitions()).containsExactly("_notes.csv", "top.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"value\n1.5\n", "{\"value\":1.5}\n"})
  void foldersGiveTheColumnsThatTheirFilesLack(String content) throws Exception {
    for (String city : List.of("New York%2F1+1", "__HIVE_DEFAULT_PARTITION__")) {
      Path input = Files.createTempDirectory(folder, "in");
      Files.writeString(
          Files.createDirectories(input.resolve("city=" + city + "/Day=7")).resolve("part-0"),
          content);

      assertThat(Reading.values(Csv.read(input, Row.class).orJsonLines()))
          .containsExactly(
              new Row(Optional.of("New York/1+1").filter(name -> city.startsWith("New")), 7, 1.5));
    }
  }

  @Test
  void withoutAHeaderTheOtherFieldsTakeTheCellsInOrder() throws Exception {
    Files.writeString(
        Files.createDirectory(folder.resolve("day=7")).resolve("part-0"), "Bonn,1.5\n");

    assertThat(Reading.values(Csv.read(folder, Row.class).withoutHeader()))
        .containsExactly(new Row(Optional.of("Bonn"), 7, 1.5));
  }

  @Test
  void aFileThatCannotBeLookedAtIsNotTakenForDeleted() throws IOException {
    create("a.csv");
    Files.createSymbolicLink(folder.resolve("dangling.csv"), folder.resolve("nowhere"));
    assertThat(Text.lines(folder).partitions()).containsExactly("a.csv");

    Files.createSymbolicLink(folder.resolve("loop.csv"), folder.resolve("loop.csv"));
    assertThatThrownBy(Text.lines(folder)::partitions)
        .hasMessageContaining("loop.csv cannot be read");
  }

  private void create(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.createFile(folder.resolve(name));
    }
  }

  private static String logOf(org.assertj.core.api.ThrowableAssert.ThrowingCallable action) {
    PrintStream original = System.err;
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    System.setErr(new PrintStream(log, true, UTF_8));
    try {
      assertThatCode(action).doesNotThrowAnyException();
    } finally {
      System.setErr(original);
    }
    return log.toString(UTF_8);
  }
}
