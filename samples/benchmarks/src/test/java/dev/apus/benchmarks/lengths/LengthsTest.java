package dev.apus.benchmarks.lengths;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A program's length is its lines as formatted, less blank ones, comments, annotations, its package
 * and imports.
 */
class LengthsTest {
  private static final Path PROJECT = Path.of("../..");
  private static final Path PROGRAMS = Path.of("src/main/java/dev/apus/benchmarks/lengths");

  @ParameterizedTest
  @ValueSource(strings = {"Lowest", "Average", "Join"})
  void apusIsNoLongerThanEitherPeer(String program) throws IOException {
    assertThat(lengthOf("Apus" + program))
        .isLessThanOrEqualTo(lengthOf("Jet" + program))
        .isLessThanOrEqualTo(lengthOf("Streams" + program));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Lowest", "Average", "Join"})
  void theManualHasTheLengths(String program) throws IOException {
    String row =
        "Apus%s.java) | %d | %d | %d |"
            .formatted(
                program,
                lengthOf("Apus" + program),
                lengthOf("Jet" + program),
                lengthOf("Streams" + program));

    assertThat(Files.readString(PROJECT.resolve("docs/pipelines.md"))).contains(row);
  }

  @Test
  void theFirstProgramIsTheReadmes() throws IOException {
    String readme =
        Files.readString(PROJECT.resolve("README.md"))
            .split("```java\n", -1)[1]
            .split("```", -1)[0];

    assertThat(codeOf(readme).replace("Example", "ApusLowest"))
        .isEqualToIgnoringWhitespace(codeOf(sourceOf("ApusLowest")));
  }

  private static long lengthOf(String name) throws IOException {
    return codeOf(sourceOf(name)).lines().filter(line -> !line.isBlank()).count();
  }

  private static String sourceOf(String name) throws IOException {
    return Files.readString(PROGRAMS.resolve(name + ".java"));
  }

  private static String codeOf(String source) {
    return source.replaceAll("(?m)/\\*(?s:.*?)\\*/|//.*|^(package |import |@).*", "");
  }
}
