package dev.apus;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.simulation.Simulation;
import dev.apus.localpostgres.LocalPostgres;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Logged;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Wherever users' code meets an outage, the job waits, says so, and blames no record. */
class OutagesTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  private static final List<Long> NUMBERS = LongStream.range(0, 100).boxed().toList();

  enum Place {
    TIME,
    MAP,
    KEY,
    SWIFT,
    OPEN,
    TRANSFORM,
    TIMER,
    VISIT,
    ASYNC,
    SINK
  }

  private final Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
  private final Results<Long> results = new Results<>(Codec.LONG);
  private final Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
  private final AtomicInteger refusals = new AtomicInteger();
  private final AtomicInteger setUps = new AtomicInteger();
  private volatile Place down;

  @ParameterizedTest
  @EnumSource
  void anOutageIsWaitedForAndShownUntilWorkGetsOn(Place place) {
    down = place;
    addStepsThatUseAService();
    try (Logged logged = new Logged()) {
      Simulation simulation = Simulation.calm().start(pipeline);
      simulation.runUntil(() -> !simulation.status().outages().isEmpty());
      long end = simulation.now() + Duration.ofMinutes(2).toMillis();
      simulation.runUntil(
          () -> {
            assertThat(simulation.status().outages())
                .singleElement()
                .asString()
                .contains("refused");
            return simulation.now() > end;
          });
      down = null;
      simulation.await();

      assertThat(simulation.status().outages()).isEmpty();
      assertThat(simulation.status().restarts()).isEqualTo(1);
      assertThat(logged.linesWith("refused")).hasSize(1);
    }
    assertThat(results.records()).containsExactlyInAnyOrderElementsOf(NUMBERS);
    assertThat(letters.records()).isEmpty();
  }

  @Test
  void aStepWaitsWithItsStateInMemoryAndADrainWaitsWithIt() {
    addWaitingTransform();
    try (Job job = ENGINE.start(pipeline)) {
      await().until(() -> !job.status().outages().isEmpty());
      int setUpsBefore = setUps.get();
      CompletableFuture<Job.Outcome> drained = job.drain().toCompletableFuture();
      await().until(() -> refusals.get() > 4);
      assertThat(job.status().outages()).containsExactly("Step 'call' is waiting: it is down");
      assertThat(drained).isNotDone();
      down = null;
      drained.join();

      assertThat(setUps).hasValue(setUpsBefore);
      assertThat(job.status().outages()).isEmpty();
      assertThat(job.status().restarts()).isZero();
    }
    assertThat(results.records()).isEqualTo(NUMBERS);
    assertThat(letters.records()).isEmpty();
  }

  @Test
  void aStepThatWaitsStopsWithItsJobAndNeedsNoInterrupt() {
    addWaitingTransform()
        .sink(
            "other",
            Sinks.delivering(
                Codec.LONG,
                delivery -> {
                  await().until(() -> refusals.get() > 2);
                  throw new ApusException("No licence.");
                }));
    try (Logged logged = new Logged()) {
      try (Job job = ENGINE.start(pipeline)) {
        assertThatThrownBy(job::await).hasMessageContaining("No licence.");
      }
      assertThat(logged.linesWith("Interrupting")).isEmpty();
    }
    assertThat(letters.records()).isEmpty();
  }

  @Test
  void aServiceThatIsSilentForSomeMinutesCostsNoRecord() {
    Simulation simulation = silentFor(number -> number >= 50 && down != null);
    simulation.runFor(5 * 60_000);
    assertThat(simulation.status().outages()).singleElement().asString().contains("timed out");
    down = null;
    simulation.await();

    assertThat(letters.records()).isEmpty();
    assertThat(results.records()).hasSameSizeAs(NUMBERS);
  }

  @Test
  void aRecordThatAlwaysTimesOutStopsTheJobInTheEnd() {
    Simulation simulation = silentFor(number -> number == 7 && down != null);
    assertThatThrownBy(() -> simulation.runFor(15 * 60_000))
        .hasMessageContainingAll("Step 'call'", "(7)", "due to the record");
    down = null;
    simulation.start(pipeline).await();

    assertThat(letters.records()).isEmpty();
    assertThat(results.records()).hasSameSizeAs(NUMBERS);
  }

  private Simulation silentFor(LongPredicate isSilent) {
    down = Place.TRANSFORM;
    connect(
        numbers()
            .transform(
                "call",
                Codec.LONG,
                (context, out) ->
                    number -> {
                      if (isSilent.test(number)) {
                        throw new SocketTimeoutException("Read timed out");
                      }
                      out.emit(number);
                    }));
    return Simulation.calm().start(pipeline);
  }

  @Test
  @EnabledIf("dev.apus.localpostgres.LocalPostgres#isInstalled")
  void aTransformGetsANewConnectionWhenItsDatabaseIsBack() {
    ListSource<Long> source = ListSource.following(Codec.LONG).add("p0", NUMBERS.subList(0, 50));
    try (LocalPostgres server = LocalPostgres.start()) {
      connect(lookUp(pipeline.source("numbers", source), server.newDatabase()));
      try (Job job = ENGINE.start(pipeline)) {
        await().until(() -> results.size() + letters.size() == 50);
        server.stop();
        source.add("p0", NUMBERS.subList(50, 100));
        await().until(() -> job.status().restarts() > 0);
        assertThat(job.status().outages()).singleElement().asString().contains("'call'");
        server.restart();
        Jobs.catchUp(job);
        assertThat(job.status().outages()).isEmpty();
      }
    }
    assertThat(results.records()).hasSize(99);
    assertThat(letters.records()).singleElement().asString().contains("division by zero");
  }

  @Test
  @EnabledIf("dev.apus.localpostgres.LocalPostgres#isInstalled")
  void aDatabaseThatTurnsTheStepAwayStopsTheJob() {
    String url = LocalPostgres.shared().newDatabase().replace("user=apus", "user=no&password=no");
    connect(
        numbers()
            .transform(
                "call",
                Codec.LONG,
                (context, out) -> n -> DriverManager.getConnection(url).close()));
    assertThatThrownBy(() -> Simulation.calm().start(pipeline).await())
        .hasMessageContainingAll("Step 'call'", "password", "settings or rights");
    assertThat(letters.records()).isEmpty();
  }

  private static StepStream<Long> lookUp(DataStream<Long> numbers, String url) {
    return numbers.transform(
        "call",
        Codec.LONG,
        (context, out) -> {
          AtomicReference<Connection> connection = new AtomicReference<>();
          context.onOpen(() -> connection.set(DriverManager.getConnection(url)));
          context.onClose(() -> connection.get().close());
          return number -> out.emit(divide(connection.get(), number));
        });
  }

  private static long divide(Connection connection, long divisor) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement("SELECT 1000 / ?")) {
      query.setLong(1, divisor);
      try (ResultSet row = query.executeQuery()) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  private DataStream<Long> addWaitingTransform() {
    down = Place.TRANSFORM;
    DataStream<Long> numbers = numbers();
    connect(
        numbers.transform(
            "call",
            Codec.LONG,
            (context, out) -> {
              setUps.incrementAndGet();
              return number -> {
                out.emit(number);
                if (down != null) {
                  refusals.incrementAndGet();
                  throw new UnavailableException("it is down", null);
                }
              };
            }));
    return numbers;
  }

  private void addStepsThatUseAService() {
    StepStream<Long> transform =
        numbers()
            .watermarks(Watermarks.of(n -> Instant.ofEpochMilli(use(Place.TIME, n)), Duration.ZERO))
            .map("map", Codec.LONG, n -> use(Place.MAP, n))
            .keyBy(n -> use(Place.KEY, n), Codec.LONG)
            .<Long>swift("swift", Codec.LONG, (context, out) -> n -> out.emit(use(Place.SWIFT, n)))
            .keyBy(n -> n, Codec.LONG)
            .transform(
                "transform",
                Codec.LONG,
                (context, out) -> {
                  ValueState<Long> kept = context.register(States.value("kept", Codec.LONG));
                  context.onOpen(() -> use(Place.OPEN, 0));
                  context.onTimer(timer -> out.emit(use(Place.TIMER, context.key())));
                  context.onVisit(Duration.ofDays(1), 1000, key -> use(Place.VISIT, key));
                  return n -> {
                    kept.set(use(Place.TRANSFORM, n));
                    context.timers().set(TimeDomain.EVENT_TIME, n);
                  };
                });
    transform.deadLetters().sink("more-letters", letters.sink());
    StepStream<Long> calls =
        transform.callAsync(
            "async",
            Codec.LONG,
            n -> completedFuture(n).thenApply(same -> use(Place.ASYNC, same)),
            CallOptions.defaults());
    calls.sink("deliver", Sinks.delivering(Codec.LONG, delivery -> use(Place.SINK, 0)));
    connect(calls);
  }

  private long use(Place place, long number) {
    if (place == down) {
      throw new CompletionException(new UncheckedIOException(new ConnectException("refused")));
    }
    return number;
  }

  private SourceStream<Long> numbers() {
    return pipeline.source("numbers", ListSource.of(Codec.LONG, NUMBERS));
  }

  private void connect(StepStream<Long> step) {
    step.sink("results", results.sink());
    step.deadLetters().sink("letters", letters.sink());
  }
}
