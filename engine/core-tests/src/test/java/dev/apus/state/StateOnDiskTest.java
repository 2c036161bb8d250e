package dev.apus.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.codec.Codec;
import dev.apus.function.Timers;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keyed state on a real engine, whose files matter. */
class StateOnDiskTest {
  record Event(int key, long time) {}

  enum Damage {
    CUT_IN_HALF,
    FLIPPED_BYTE,
    MISSING
  }

  /** Enough to overflow the buffer in front of LevelDB, in each of two subtasks. */
  private static final int KEYS = 12_000;

  private static final long ALARM = 1000;
  private static final ListSpec<String> NOTES = States.list("notes", Codec.STRING);
  private static final ValueSpec<String> BALLAST = States.value("ballast", Codec.STRING);
  private static final Codec<KeyValue<Integer, Boolean>> VERDICT =
      KeyValue.codec(Codec.INT, Codec.BOOLEAN);

  @Test
  void cellsWithTimersSpillAndSurviveARestartAndARescale(@TempDir Path folder) throws IOException {
    Settings small = Settings.defaults().withStateMemory(64 << 10);
    ListSource<Event> events = ListSource.following(Codec.ofRecord(Event.class));
    Results<KeyValue<Integer, Boolean>> fired = new Results<>(VERDICT);
    for (int round = 0; round < 2; round++) {
      long time = round;
      events.add("p0", IntStream.range(0, KEYS).mapToObj(key -> new Event(key, time)).toList());
      try (Engine engine = Engine.embedded(folder, small);
          Job job = engine.start(noting(events, fired, 1))) {
        Jobs.catchUp(job);
        assertThat(spilledBytes(folder)).isGreaterThan(100_000);
        assertThat(fired.records()).isEmpty();
      }
    }
    try (Engine engine = Engine.embedded(folder, small);
        Job job = engine.start(noting(events, fired, 2))) {
      assertThat(Jobs.query(job, "note", NOTES, 7)).contains(List.of(note(7, 0), note(7, 1)));
      assertThat(job.scan("note", NOTES, Codec.INT).count()).isEqualTo(KEYS);
      assertThat(spilledBytes(folder)).isGreaterThan(100_000);
      events.add("p0", List.of(new Event(-1, ALARM + 1)));
      Jobs.catchUp(job);
      assertThat(fired.records().stream().filter(KeyValue::value).map(KeyValue::key).sorted())
          .isEqualTo(IntStream.range(0, KEYS).boxed().toList());
      assertThat(fired.size()).isEqualTo(KEYS);
      assertThat(job.scan("note", NOTES, Codec.INT).count()).isZero();
    }
  }

  @Test
  void j5ADamagedJournalGivesAnErrorOrTheRightAnswer(@TempDir Path root) throws IOException {
    Path whole = root.resolve("whole");
    ListSource<String> keys = ListSource.following(Codec.STRING);
    try (Engine engine = Engine.embedded(whole)) {
      commit(engine, keys, Collections.nCopies(10, "k"));
      // Each of these earns a whole round of cleaning, after which the first ten are not kept.
      for (int round = 0; round < 3; round++) {
        commit(engine, keys, List.of("ballast"));
      }
    }
    // Opening again moves LevelDB's log into a table, so that there is one of each to damage.
    try (Engine engine = Engine.embedded(whole)) {
      commit(engine, keys, List.of("k", "k"));
    }
    keys.remove("p0");

    List<String> refusals = new ArrayList<>();
    for (Path file : filesIn(whole)) {
      String name = file.getFileName().toString();
      if (!name.matches("CURRENT|MANIFEST.*|\\d+\\.(log|ldb|sst)|apus\\.high-water")) {
        continue;
      }
      for (Damage damage : Damage.values()) {
        Path copy = root.resolve(damage + "-" + name);
        copy(whole, copy);
        inflict(damage, copy.resolve(whole.relativize(file)));
        try {
          assertThat(countIn(copy, keys)).as("%s %s", damage, name).contains(12L);
        } catch (ApusException refusal) {
          assertThat(refusal).as("%s %s", damage, name).hasMessageContaining(copy.toString());
          refusals.add(damage + " " + name);
        }
      }
    }
    assertThat(refusals).anyMatch(refusal -> refusal.matches("CUT_IN_HALF \\d+\\.(ldb|sst)"));
    assertThat(refusals).anyMatch(refusal -> refusal.matches("CUT_IN_HALF \\d+\\.log"));
    assertThat(countIn(whole, keys)).contains(12L);
  }

  private static void commit(Engine engine, ListSource<String> keys, List<String> more) {
    keys.add("p0", more);
    try (Job job = engine.start(counting(keys))) {
      Jobs.catchUp(job);
    }
  }

  private static Optional<Long> countIn(Path folder, ListSource<String> keys) {
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(counting(keys))) {
      Jobs.catchUp(job);
      return Jobs.query(job, "count", Jobs.COUNT, "k");
    }
  }

  private static Pipeline counting(ListSource<String> keys) {
    Pipeline pipeline = Pipeline.named("counts").parallelism(1);
    pipeline
        .source("keys", keys)
        .keyBy(key -> key, Codec.STRING)
        .transform(
            "count",
            Codec.LONG,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              ValueState<String> ballast = context.register(BALLAST);
              return key -> {
                if (count.add(1L) % 2 == 1 && key.equals("ballast")) {
                  ballast.set("x".repeat(400_000));
                } else {
                  ballast.clear();
                }
              };
            });
    return pipeline;
  }

  /** Notes each event, and at the alarm says whether the key's notes are whole, and clears them. */
  private static Pipeline noting(
      ListSource<Event> events, Results<KeyValue<Integer, Boolean>> fired, int parallelism) {
    Pipeline pipeline = Pipeline.named("notes").parallelism(parallelism);
    pipeline
        .source("events", events)
        .parallelism(1)
        .watermarks(Watermarks.ofMillis(Event::time, Duration.ZERO))
        .keyBy(Event::key, Codec.INT)
        .transform(
            "note",
            VERDICT,
            (context, out) -> {
              ListState<String> notes = context.register(NOTES);
              Timers timers = context.timers();
              context.onTimer(
                  timer -> {
                    int key = context.key();
                    out.emit(
                        new KeyValue<>(
                            key, notes.get().equals(List.of(note(key, 0), note(key, 1)))));
                    notes.clear();
                  });
              return event -> {
                if (event.time < ALARM) {
                  notes.add(note(event.key, event.time));
                }
                if (event.time == 0) {
                  timers.set(TimeDomain.EVENT_TIME, ALARM);
                }
              };
            })
        .sink("fired", fired.sink());
    return pipeline;
  }

  /** Some are long, since large cells are spilled in another way than small ones. */
  private static String note(int key, long time) {
    return (key + " at " + time + ";").repeat(key % 20 == 0 ? 50 : 1);
  }

  private static void inflict(Damage damage, Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Files.delete(file);
    if (damage == Damage.CUT_IN_HALF) {
      Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
    } else if (damage == Damage.FLIPPED_BYTE) {
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, bytes);
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    for (Path file : filesIn(from)) {
      Path target = to.resolve(from.relativize(file));
      Files.createDirectories(target.getParent());
      Files.copy(file, target);
    }
  }

  /** What LevelDB holds, by way of {@code File}, which takes a file just deleted as empty. */
  private static long spilledBytes(Path folder) {
    return size(folder.resolve("spill").toFile());
  }

  private static long size(File file) {
    File[] children = file.listFiles();
    if (children == null) {
      return file.getName().matches("\\d+\\.(log|ldb|sst)") ? file.length() : 0;
    }
    return Stream.of(children).mapToLong(StateOnDiskTest::size).sum();
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }
}
