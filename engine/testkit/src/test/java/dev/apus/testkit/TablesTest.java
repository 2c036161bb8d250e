package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.state.TimeToLive;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TablesTest {
  record Visit(String user, String page) {}

  private final Pipeline pipeline = Pipeline.named("tables");
  private final Table<String, Visit> latest =
      pipeline
          .inbox("visits", Codec.ofRecord(Visit.class))
          .keyBy(Visit::user, Codec.STRING)
          .toTable("latest", TimeToLive.ofProcessingTime(Duration.ofMinutes(5)));

  @Test
  void aTableIsQueriedAndScannedAsTheClockMoves() {
    Table<String, Long> crowded =
        latest
            .groupBy(Visit::page, Codec.STRING)
            .count("readers")
            .filter("crowded", readers -> readers > 1);
    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      TestInput<Visit> visits =
          driver
              .input("visits", Visit.class)
              .send(new Visit("ada", "home"), new Visit("bob", "shop"));
      assertThat(driver.scan(crowded)).isEmpty();
      driver.advanceClock(Duration.ofMinutes(3));
      visits.send(new Visit("bob", "home"));
      assertThat(driver.query(crowded, "home")).contains(2L);
      driver.advanceClock(Duration.ofMinutes(3));
      assertThat(driver.query(crowded, "home")).isEmpty();
      assertThat(driver.scan(latest)).containsOnlyKeys("bob");
    }
  }

  @Test
  void aLookUpGivesTheSameUnderAllFaults() {
    List<String> names = IntStream.range(0, 40).mapToObj(i -> "user" + i).toList();
    try (PipelineDriver run =
        FaultCheck.of(() -> new TablesTest().lookingUp())
            .input("visits", names.stream().map(name -> new Visit(name, "home")).toList())
            .input("questions", List.of("user39", "nobody"))
            .run(20)) {
      assertThat(run.output("answers", String.class).records())
          .containsExactlyInAnyOrder("home", "away");
    }
  }

  private Pipeline lookingUp() {
    pipeline
        .inbox("questions", Codec.STRING)
        .keyBy(user -> user, Codec.STRING)
        .lookUp(
            "where", latest, Codec.STRING, (user, visit) -> visit.map(Visit::page).orElse("away"))
        .subscription("answers");
    return pipeline;
  }
}
