package dev.apus.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's example of embedding is compiled and run as it stands. */
class ReadmeTest {
  @Test
  void itsProgramCountsOnFromRunToRun(@TempDir Path folder) throws Exception {
    Matcher block =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../../README.md")));
    assertThat(block.find()).isTrue();
    Files.writeString(folder.resolve("Example.java"), block.group(1));

    assertThat(run(folder)).isEqualTo("attic: 7.0 after 2 readings");
    assertThat(run(folder)).isEqualTo("attic: 7.0 after 4 readings");
  }

  private static String run(Path folder) throws Exception {
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "Example.java")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(java.waitFor(90, TimeUnit.SECONDS)).as("exited").isTrue();
      return java.inputReader().lines().collect(Collectors.joining("\n"));
    } finally {
      java.destroyForcibly();
    }
  }
}
