package dev.apus.checks;

import static dev.apus.checks.StoredJob.CRASHED;
import static dev.apus.checks.StoredJob.DRAINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Affected;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyEdit;
import dev.apus.Received;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.StepWrites;
import dev.apus.codec.Codec;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What any earlier build stored is continued, with the results of a job that never stopped. */
class StoredJobsTest {
  private static final String FIXTURES = "dev.apus.checks.Fixture#all";

  private static final List<String> LINES =
      """
      limit attic 5
      limit cellar 3
      limit roof 7
      check [-4]
      check [-4, -1]
      check [-4, -1, -2]
      check [-4, -1, -2, 1]
      check [-4, -1, -2, 1, 3]
      check [-4, -1, -2, 1, 3, 1]
      check [-4, -1, -2, 1, 3, 1, 6]
      track attic 0 [1] [odd@100] 1 1.0 0
      track attic 1 [1, 3] [odd@1100] 4 2.0 300000
      track attic 3 [1, 3, 8] [odd@1100, even@1400] 12 4.0 300000
      track attic 8 [1, 3, 8, 6] [odd@1100, even@1500] 18 4.5 300000
      track cellar 0 [2] [even@200] 2 2.0 0
      track cellar 2 [2, 4] [even@1300] 6 3.0 300000
      track cellar 4 [2, 4, 9] [odd@9000, even@1300] 15 5.0 300000
      timer attic 1100
      timer attic 2100
      timer attic 2400
      timer attic 2500
      timer cellar 1200
      timer cellar 2300
      total attic 1
      total attic 4
      total attic 12
      total attic 18
      total cellar 2
      total cellar 6
      total cellar 15
      window attic 0 1
      window attic 1000 17
      window cellar 0 2
      window cellar 1000 4
      """
          .lines()
          .toList();

  @TempDir Path folder;

  @Test
  void everyVersionOfEveryFormatHasAFixture() throws Exception {
    Set<String> written = new TreeSet<>();
    Formats.current()
        .forEach(
            (format, latest) -> {
              for (int version = 1; version <= latest; version++) {
                written.add(format + " " + version);
              }
            });
    Set<String> kept = new TreeSet<>();
    for (Fixture fixture : Fixture.all()) {
      kept.addAll(Files.readAllLines(fixture.formats()));
    }

    assertThat(kept)
        .as("the formats that have a fixture (release/README.md says how to add one)")
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(written);
  }

  @ParameterizedTest
  @MethodSource(FIXTURES)
  void jobsInAFolderContinue(Fixture fixture) throws Exception {
    fixture.unpack(Fixture.IN_FOLDER, folder);
    try (Engine engine = Engine.embedded(folder.resolve(Fixture.STATE))) {
      assertAllContinue(fixture, engine);
    }
  }

  @ParameterizedTest
  @MethodSource(FIXTURES)
  @EnabledIf(
      value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
      disabledReason = "PostgreSQL is not installed")
  void jobsInPostgresContinue(Fixture fixture) throws Exception {
    fixture.unpack(Fixture.IN_POSTGRES, folder);
    String url = LocalPostgres.shared().newDatabase();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(Files.readString(folder.resolve(Fixture.DUMP)));
    }
    try (Engine engine = Engine.embedded(Database.at(url), Settings.defaults())) {
      assertAllContinue(fixture, engine);
    }
  }

  @ParameterizedTest
  @MethodSource(FIXTURES)
  void aSavedCopyContinues(Fixture fixture) throws Exception {
    fixture.unpack(Fixture.IN_FOLDER, folder);
    StoredJob stored = new StoredJob(DRAINED, folder);
    try (Engine engine = Engine.embedded(folder.resolve("elsewhere"))) {
      engine.restoreCopy(folder.resolve(Fixture.COPY), DRAINED);
      Job job = start(engine, stored, 2);
      if (fixture.has("LogEntry 1")) {
        // Such a copy does not hold the inbox's producers.
        for (StoredJob.Reading reading : StoredJob.READINGS.subList(5, 7)) {
          StoredJob.inboxOf(job).send(reading).toCompletableFuture().join();
        }
      } else {
        StoredJob.send(job, 4, 7);
      }
      assertCatchesUp(job, stored);
    }
  }

  @ParameterizedTest
  @MethodSource(FIXTURES)
  void aJobKeepsItsLayoutUntilItIsRescaled(Fixture fixture) throws Exception {
    fixture.unpack(Fixture.IN_FOLDER, folder);
    StoredJob stored = new StoredJob(DRAINED, folder);
    try (Engine engine = Engine.embedded(folder.resolve(Fixture.STATE))) {
      // The sink follows a step that has one subtask.
      assertThat(subtasksOfSink(engine, stored, 2)).isEqualTo(fixture.has("Manifest 1") ? 2 : 1);
      assertThat(subtasksOfSink(engine, stored, 3)).isOne();
    }
  }

  @Test
  void queriesGoOnFromTheirStoredPlans() throws Exception {
    List<Fixture> withQueries = new ArrayList<>();
    for (Fixture fixture : Fixture.all()) {
      if (fixture.has("QueryPlan 1")) {
        withQueries.add(fixture);
        Path own = Files.createDirectory(folder.resolve("" + withQueries.size()));
        fixture.unpack(Fixture.IN_FOLDER, own);
        try (Engine engine = Engine.embedded(own.resolve(Fixture.STATE))) {
          assertThat(StoredQueries.goOn(engine))
              .noneMatch(Map::isEmpty)
              .isEqualTo(StoredQueries.expected(engine));
        }
      }
    }
    assertThat(withQueries).isNotEmpty();
  }

  @Test
  void everyBackupCanBeRestored() throws Exception {
    List<Fixture> withBackups = new ArrayList<>();
    for (Fixture fixture : Fixture.all()) {
      if (fixture.has("BackupFile 1")) {
        withBackups.add(fixture);
        Path own = Files.createDirectory(folder.resolve("" + withBackups.size()));
        fixture.unpack(Fixture.IN_FOLDER, own);
        Restore.from(own.resolve(StoredRepairs.BACKUPS)).into(own.resolve("elsewhere"));
        try (Engine engine = Engine.embedded(own.resolve("elsewhere"))) {
          assertRepairedGoesOn(engine);
        }
      }
    }
    assertThat(withBackups).isNotEmpty();
  }

  private static void assertRepairedGoesOn(Engine engine) {
    assertThat(StoredRepairs.goOn(engine)).containsExactly(Map.entry(-7L, 2), Map.entry(300L, 2));
    assertThat(engine.journal().affected(StoredRepairs.JOB))
        .containsExactly(new Affected.Key("see", "all"));
  }

  private static int subtasksOfSink(Engine engine, StoredJob stored, int parallelism) {
    try (Job job = engine.start(stored.pipeline(() -> {}).parallelism(parallelism))) {
      return job.status().steps().stream()
          .filter(step -> step.name().equals("lines"))
          .findFirst()
          .orElseThrow()
          .parallelism();
    }
  }

  private void assertAllContinue(Fixture fixture, Engine engine) throws IOException {
    engine.journal().verify();
    assertThat(engine.journal().writes(CRASHED))
        .filteredOn(step -> step.unacknowledged() > 0)
        .map(StepWrites::step)
        .contains("track", "total");

    assertContinues(engine, DRAINED, 3);
    Job crashed = assertContinues(engine, CRASHED, 2);

    assertThat(receiveAll(crashed.subscription("tracked", Codec.STRING)))
        .containsExactlyInAnyOrderElementsOf(
            LINES.stream().filter(line -> line.matches("(track|timer) .*")).toList());
    if (fixture.has("AffectedAccount 1")) {
      assertRepairedGoesOn(engine);
      assertThat(engine.journal().edits(StoredRepairs.JOB))
          .extracting(KeyEdit::key)
          .containsExactly("other");
    }
    if (fixture.has("SortKeys 1")) {
      assertThat(new StoredTables().change(engine))
          .containsExactly(
              Map.of("ann", 320L),
              Map.of("ann", 160.0),
              Map.of("ann", 20L),
              Map.of("c", 300L),
              Map.of("b", "Rome", "c", "Rome"));
    }
  }

  private Job assertContinues(Engine engine, String name, int parallelism) throws IOException {
    StoredJob stored = new StoredJob(name, folder);
    Job job = start(engine, stored, parallelism);
    // The first of these is a repeat, which the inbox must know.
    StoredJob.send(job, 4, 7);
    assertCatchesUp(job, stored);
    return job;
  }

  private static Job start(Engine engine, StoredJob stored, int parallelism) throws IOException {
    Files.writeString(stored.limits(), "roof,7\n", StandardOpenOption.APPEND);
    return engine.start(stored.pipeline(() -> {}).parallelism(parallelism));
  }

  private static void assertCatchesUp(Job job, StoredJob stored) throws IOException {
    job.catchUp().toCompletableFuture().join();
    assertThat(stored.lines()).containsExactlyInAnyOrderElementsOf(LINES);
  }

  private static List<String> receiveAll(Flow.Publisher<Received<String>> subscription) {
    CompletableFuture<List<String>> all = new CompletableFuture<>();
    subscription.subscribe(
        new Flow.Subscriber<>() {
          private final List<String> values = new ArrayList<>();

          @Override
          public void onSubscribe(Flow.Subscription demand) {
            demand.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(Received<String> received) {
            values.add(received.value());
            received.acknowledge();
          }

          @Override
          public void onError(Throwable failure) {
            all.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            all.complete(values);
          }
        });
    return all.orTimeout(1, TimeUnit.MINUTES).join();
  }
}
