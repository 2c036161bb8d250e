package dev.apus.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Logged;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnreadLateRecordsTest {
  @Test
  void lateRecordsThatNothingReadsAreLoggedOnceAMinute() {
    ListSource<Long> source = ListSource.following(Codec.LONG).add("p0", List.of(1000L));
    Pipeline pipeline = Pipeline.named("late").parallelism(1);
    KeyedStream<Long, Long> keyed =
        pipeline
            .source("times", source)
            .watermarks(Watermarks.of(Instant::ofEpochSecond, Duration.ZERO))
            .keyBy(time -> 0L, Codec.LONG);
    Windows windows = Windows.tumbling(Duration.ofSeconds(10));
    keyed.window(windows).reduce("unread", Long::sum);
    keyed.window(windows).reduce("read", Long::sum).late().sink("late", Sinks.discarding());
    keyed
        .join(keyed, Duration.ZERO, Duration.ZERO)
        .inner("join", Codec.LONG, Long::sum)
        .lateFirst()
        .sink("first", Sinks.discarding());

    try (Logged logged = new Logged()) {
      Simulation simulation = Simulation.calm().start(pipeline);
      for (long time = 1; time <= 10; time++) {
        source.add("p0", List.of(time));
        simulation.runFor(11_000);
      }

      assertThat(logged.linesWith("Step 'unread'"))
          .satisfiesExactly(
              line -> assertThat(line).contains("1 late", "p0:2 (1)", "T00:00:01Z", "late()"),
              line -> assertThat(line).contains("6 late", "p0:8 (7)"));
      assertThat(logged.linesWith("Step 'read'")).isEmpty();
      assertThat(logged.linesWith("Step 'join'"))
          .hasSize(2)
          .allMatch(line -> line.contains("lateSecond()"));
    }
  }
}
