package dev.apus.sqlconsole;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A followed query on a real pseudo-terminal, which util-linux's {@code script} provides. */
@EnabledOnOs(OS.LINUX)
class TerminalTest {
  private static final String ESCAPE = "\u001B";
  private static final int CTRL_C = 3;

  @TempDir Path folder;

  @Test
  void aFollowedResultIsRedrawnWithinTheScreenAndItsCellsCommandNothing() throws Exception {
    Path input =
        Files.writeString(
            folder.resolve("t.csv"), "k\n" + ESCAPE + "]0;title" + "x".repeat(80) + "\nb\nc\nd\n");
    Path screen = folder.resolve("screen");
    String command =
        "stty rows 8 cols 40; exec \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC %s sql \"$QUERY\" --table t=t.csv --follow"
            .formatted(SqlRun.class.getName());
    ProcessBuilder builder = new ProcessBuilder("script", "-qefc", command, "/dev/null");
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA", ProcessHandle.current().info().command().orElseThrow(),
                "CLASSPATH", System.getProperty("java.class.path"),
                "QUERY", "SELECT k, COUNT(*) AS n FROM t GROUP BY k ORDER BY n DESC, k",
                "SHELL", "/bin/sh",
                "TERM", "xterm"));
    Process terminal = builder.directory(folder.toFile()).redirectOutput(screen.toFile()).start();
    try {
      awaitDrawing(screen, "The first 3 of 4 rows");
      Files.writeString(input, "d\n", APPEND);

      List<String> drawing = awaitDrawing(screen, "d" + " ".repeat(37) + "2");
      terminal.getOutputStream().write(CTRL_C);
      terminal.getOutputStream().flush();

      assertThat(terminal.waitFor()).isZero();
      assertThat(drawing)
          .hasSize(6)
          .allMatch(line -> line.length() < 40)
          .element(3)
          .asString()
          .startsWith("?]0;title");
      assertThat(Files.readString(screen))
          .doesNotContain(ESCAPE + "]")
          .contains("k,n\r\nd,2\r\n?]0;title");
    } finally {
      terminal.descendants().forEach(ProcessHandle::destroyForcibly);
      terminal.destroyForcibly();
    }
  }

  /** The lines of the first drawing that has some text, after which the cursor went back up. */
  private static List<String> awaitDrawing(Path screen, String text) {
    Pattern drawing = Pattern.compile("(?:\r\n\\e\\[2K[^\\e\r]*+){6}(?=\\e\\[J\r\\e\\[6A)");
    String found =
        await()
            .atMost(Duration.ofSeconds(90))
            .until(
                () ->
                    drawing
                        .matcher(new String(Files.readAllBytes(screen), UTF_8))
                        .results()
                        .map(MatchResult::group)
                        .filter(one -> one.contains(text))
                        .findFirst(),
                Optional::isPresent)
            .orElseThrow();
    return found.replace(ESCAPE + "[2K", "").lines().skip(1).toList();
  }
}
