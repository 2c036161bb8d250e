package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real engine, since these take a shorter way when determinism is not checked. */
class MapsAndFiltersTest {
  @TempDir Path folder;

  private final Results<Long> numbers = new Results<>(Codec.LONG);
  private final Pipeline pipeline = Pipeline.named("numbers").parallelism(1);
  private final DataStream<String> lines =
      pipeline.source("lines", ListSource.of(Codec.STRING, List.of("4", "oops", "6", "7")));

  @Test
  void callsThatSucceedWhenRetriedKeepTheirPlacesAndTheOutputsBeforeThem() {
    Set<Object> failedOnce = new HashSet<>(Set.of("4"));
    lines
        .filter("digits", line -> failingOnce(failedOnce, line).length() == 1)
        .retries(1)
        .map("parse", Codec.LONG, line -> failingOnce(failedOnce, Long.valueOf(line)))
        .retries(1)
        .sink("numbers", numbers.sink());

    run();

    assertThat(numbers.records()).containsExactly(4L, 6L, 7L);
  }

  @Test
  void aCallThatKeepsFailingIsNamedWithItsRecordAfterItsTries() {
    AtomicInteger calls = new AtomicInteger();
    lines
        .filter("all-but-4", line -> !line.equals("4"))
        .map("parse", Codec.LONG, line -> calls.incrementAndGet() + Long.parseLong(line))
        .retries(2)
        .sink("numbers", numbers.sink());

    assertThatThrownBy(this::run)
        .hasMessageContainingAll("Step 'parse'", "p0:2", "oops", "3 times");
    assertThat(calls).hasValue(3);
  }

  @Test
  void aNullResultIsRefused() {
    lines.map("parse", Codec.LONG, Map.of("4", 4L)::get).sink("numbers", numbers.sink());

    assertThatThrownBy(this::run).hasMessageContainingAll("p0:2", "Null was emitted");
  }

  private static <T> T failingOnce(Set<Object> failed, T value) {
    if (failed.add(value)) {
      throw new IllegalStateException("not now");
    }
    return value;
  }

  private void run() {
    try (Engine engine = Engine.embedded(folder)) {
      engine.start(pipeline).await();
    }
  }
}
