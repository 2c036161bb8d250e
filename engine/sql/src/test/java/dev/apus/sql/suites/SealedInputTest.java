package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.connector.Sinks;
import dev.apus.sql.Sql;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.TestSettings;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The members of a sealed interface as tables. */
class SealedInputTest {
  sealed interface Event {
    Instant at();
  }

  record Shown(String ad, Instant at) implements Event {}

  record Clicked(String ad, long cents, Instant at) implements Event {}

  record Closed(Instant at) implements Event {}

  record Earning(String ad, long cents) {}

  private final Pipeline pipeline = Pipeline.named("ads");
  private final SourceStream<Event> events =
      pipeline
          .source("events", ListSource.empty(Event.class))
          .watermarks(Watermarks.of(Event::at, Duration.ZERO));
  private final Sql sql = Sql.of(pipeline);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachTableHasTheRecordsOfItsMember(boolean checksDeterminism) {
    sql.register("shown", events, Shown.class).time("at");
    sql.register("clicked", events, Clicked.class).time("at");
    String text =
        """
        SELECT s.ad, c.cents FROM shown s JOIN clicked c
        ON s.ad = c.ad AND c.at BETWEEN s.at AND s.at + INTERVAL '2' SECOND""";
    DataStream<Earning> earnings = sql.query("q", text).toStream(Earning.class);
    earnings.sink("out", Sinks.discarding());
    TestSettings settings =
        checksDeterminism
            ? TestSettings.defaults()
            : TestSettings.defaults().withoutDeterminismCheck();

    try (PipelineDriver driver = PipelineDriver.start(pipeline, settings)) {
      driver
          .input(events)
          .sendTogether(
              List.of(
                  new Shown("a", second(1)),
                  new Closed(second(2)),
                  new Clicked("a", 5, second(3)),
                  new Clicked("b", 6, second(3)),
                  new Clicked("a", 7, second(4))));
      driver.endInput();

      assertThat(driver.output(earnings).records()).containsExactly(new Earning("a", 5));
    }
  }

  @Test
  void theWholeInterfaceIsRefusedWithTheWayOut() {
    assertThatThrownBy(() -> sql.register("events", events))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'events'", "each member");
  }

  @Test
  void aClassThatIsNoMemberIsRefused() {
    assertThatThrownBy(() -> sql.register("events", events, Event.class))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'events'", "Event", "member");
  }

  private static Instant second(int second) {
    return Instant.ofEpochSecond(second);
  }
}
