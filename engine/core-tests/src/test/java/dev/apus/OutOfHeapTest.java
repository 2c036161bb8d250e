package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.support.ListSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutOfHeapTest {
  private static final String OUTCOME = "The job ended with ";

  /** Fills its heap from a step, with objects so small that no room is left for anything. */
  static final class Leak {
    private static final Queue<long[]> KEPT = new ConcurrentLinkedQueue<>();

    private Leak() {}

    public static void main(String[] arguments) {
      Pipeline pipeline = Pipeline.named("leak").parallelism(1);
      pipeline
          .source("numbers", ListSource.of(Codec.LONG, List.of(1L)))
          .<Long>transform(
              "leak",
              Codec.LONG,
              (context, out) ->
                  number -> {
                    while (true) {
                      KEPT.add(new long[1]);
                    }
                  });
      try {
        Engine.embedded(Path.of(arguments[0])).start(pipeline).await();
      } catch (ApusException e) {
        KEPT.clear();
        System.out.println(OUTCOME.concat(e.getMessage()));
      }
    }
  }

  @Test
  @Tag("long-2")
  void aJobFailsAndSaysSoThoughTheHeapStaysFull(@TempDir Path folder) throws IOException {
    Path output = folder.resolve("output");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Leak.class.getName(),
                folder.resolve("state").toString())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      await()
          .atMost(Duration.ofSeconds(150))
          .untilAsserted(
              () ->
                  assertThat(output)
                      .content()
                      .containsPattern(OUTCOME + ".*OutOfMemoryError.*more heap"));
    } finally {
      process.destroyForcibly().onExit().join();
    }
  }
}
