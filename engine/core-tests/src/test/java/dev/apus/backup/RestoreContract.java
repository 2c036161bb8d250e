package dev.apus.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Backup;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Received;
import dev.apus.Restore;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.state.ReducingState;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.MarkedSink;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a backup and its restore must do on either journal. Each has a place of type {@code P}. */
public abstract class RestoreContract<P> {
  @TempDir protected Path folder;

  private final ListSource<Integer> numbers = ListSource.following(Codec.INT);
  private final Results<String> results = new Results<>(Codec.STRING);

  protected abstract P newJournal();

  protected abstract Engine engineOn(P journal);

  protected abstract Backup restore(Restore restore, P journal);

  @Test
  void backupsThatWereMadeUnderLoadEachGiveExactStateAndMissNoOutput() {
    int keys = 50;
    int rounds = 0;
    List<Backup> backups = new ArrayList<>();
    try (Engine engine = engineOn(newJournal());
        Job job = engine.start(counting())) {
      while (backups.size() < 2) {
        CompletableFuture<Backup> backup = job.backUp(backups()).toCompletableFuture();
        do {
          numbers.add("p" + rounds++ % 3, IntStream.range(0, keys).boxed().toList());
          Jobs.query(job, "count", Jobs.COUNT, 0);
        } while (!backup.isDone() || job.status().read() == 0);
        backups.add(backup.join());
      }
    }
    long count = rounds;
    for (Backup backup : backups) {
      P journal = newJournal();
      restore(Restore.from(backup.file()), journal);
      try (Engine engine = engineOn(journal);
          Job job = engine.start(counting())) {
        Jobs.catchUp(job);
        assertThat(job.scan("count", Jobs.COUNT, Codec.INT))
            .hasSize(keys)
            .allMatch(key -> key.value() == count);
      }
      assertThat(Set.copyOf(results.records())).hasSize(keys * rounds);
    }
  }

  @Test
  void anInboxGoesBackWithItsProducersAndNewRecordsHaveNewIds() {
    List<String> lostIds;
    try (Engine engine = engineOn(newJournal());
        Job job = engine.start(echoing())) {
      Inbox<String> inbox = job.inbox("in", Codec.STRING);
      Jobs.join(inbox.send("kept", "p", 1));
      Jobs.join(job.backUp(backups()));
      Jobs.join(inbox.send("lost", "p", 2));
      lostIds = idsOf(job, List.of("kept", "lost"));
    }
    P journal = newJournal();

    Backup used = restore(Restore.from(backups()), journal);

    assertThat(String.join(" ", used.consequences()))
        .contains("inbox 'in' are lost", "may come again, in 'out'");
    for (int start = 0; start < 2; start++) {
      try (Engine engine = engineOn(journal);
          Job job = engine.start(echoing())) {
        Inbox<String> inbox = job.inbox("in", Codec.STRING);
        assertThatThrownBy(() -> Jobs.join(inbox.send("late", "p", 4)))
            .hasMessageContaining("expects number " + (2 + start));
        Jobs.join(inbox.send("kept", "p", 1));
        Jobs.join(inbox.send("new", "p", 2));
        List<String> ids = idsOf(job, List.of("kept", "new"));
        assertThat(ids.get(1)).isNotIn(lostIds);
      }
    }
  }

  @Test
  void aMirrorEndsUpEqualToItsTable() {
    MapMirror mirror = new MapMirror();
    try (Engine engine = engineOn(newJournal());
        Job job = engine.start(mirroring(mirror))) {
      send(job, "a=1", "b=1", "c=1", "hidden=1");
      await().until(() -> mirror.rows.equals(Map.of("a", "a=1", "b", "b=1", "c", "c=1")));
      Jobs.join(job.backUp(backups()));
      send(job, "a=2", "b=", "d=2");
      await().until(() -> mirror.rows.equals(Map.of("a", "a=2", "c", "c=1", "d", "d=2")));
    }
    P journal = newJournal();
    restore(Restore.from(backups()), journal);

    for (int start = 0; start < 2; start++) {
      try (Engine engine = engineOn(journal);
          Job job = engine.start(mirroring(mirror))) {
        send(job, "c=3");
        Jobs.catchUp(job);
      }
    }

    assertThat(mirror.rows).isEqualTo(Map.of("a", "a=1", "b", "b=1", "c", "c=3"));
    assertThat(mirror.clearings).hasValue(1);
  }

  @Test
  void twoMirrorsMayShareADestination() {
    MapMirror mirror = new MapMirror();
    Pipeline pipeline = mirroring(mirror);
    Table<String, String> more =
        pipeline.inbox("more", String.class).keyBy(row -> row).toTable("more-rows");
    more.mirror("more-copy", mirror);
    try (Engine engine = engineOn(newJournal());
        Job job = engine.start(pipeline)) {
      send(job, "a=1");
      job.inbox("more", Codec.STRING).sendAndWait("z");
      await().until(() -> mirror.rows.size() == 2);
      Jobs.join(job.backUp(backups()));
    }
    P journal = newJournal();
    restore(Restore.from(backups()), journal);

    try (Engine engine = engineOn(journal);
        Job job = engine.start(pipeline)) {
      Jobs.catchUp(job);
    }

    assertThat(mirror.rows).isEqualTo(Map.of("a", "a=1", "z", "z"));
  }

  @Test
  void aReaderOfAStreamGoesOnUnlessItStandsBeyondTheBackup() {
    Results<String> early = new Results<>(Codec.STRING);
    try (Engine readers = Engine.embedded(folder.resolve("readers"))) {
      try (Engine engine = engineOn(newJournal());
          Job job = engine.start(echoing())) {
        send(job, "kept");
        replay(readers, "early", engine, early);
        Jobs.join(job.backUp(backups()));
        send(job, "lost");
        replay(readers, "late", engine, results);
      }
      P journal = newJournal();
      restore(Restore.from(backups()), journal);
      try (Engine engine = engineOn(journal);
          Job job = engine.start(echoing())) {
        send(job, "new", "newer");

        replay(readers, "early", engine, early);
        assertThat(early.records()).containsExactly("kept", "new", "newer");
        assertThatThrownBy(() -> replay(readers, "late", engine, results))
            .hasMessageContaining("was restored");
      }
    }
  }

  @Test
  void aJournalThatHasTheJobIsRefused() {
    P journal = newJournal();
    try (Engine engine = engineOn(journal)) {
      engine.start(echoing()).close();
      engine.journal().backUp("restored", backups());
    }

    assertThatThrownBy(() -> restore(Restore.from(backups()), journal))
        .hasMessageContaining("holds job 'restored' already");
  }

  private Path backups() {
    return folder.resolve("backups");
  }

  private static void replay(Engine readers, String name, Engine from, Results<String> into) {
    Pipeline pipeline = Pipeline.named(name).parallelism(1);
    pipeline
        .source("in", from.journal().replay("restored", "in", Codec.STRING).following())
        .sink("out", into.sink());
    try (Job job = readers.start(pipeline)) {
      Jobs.catchUp(job);
    }
  }

  private static void send(Job job, String... records) {
    Stream.of(records).forEach(record -> Jobs.join(job.inbox("in", Codec.STRING).send(record)));
  }

  private static List<String> idsOf(Job job, List<String> expected) {
    Collector<String> collector =
        Collector.on(job.subscription("out", Codec.STRING), 9, any -> false);
    assertThat(collector.awaitValues(expected.size())).isEqualTo(expected);
    return collector.received.stream().map(Received::id).toList();
  }

  private Pipeline counting() {
    Pipeline pipeline = Pipeline.named("restored").parallelism(2);
    pipeline
        .source("numbers", numbers)
        .keyBy(key -> key, Codec.INT)
        .<String>swift(
            "count",
            Codec.STRING,
            (context, out) -> {
              ReducingState<Long> count = context.register(Jobs.COUNT);
              return key -> out.emit(key + ":" + count.add(1L));
            })
        .rebalance()
        .sink("out", new MarkedSink<>(results.sink(), results.marks));
    return pipeline;
  }

  private static Pipeline echoing() {
    Pipeline pipeline = Pipeline.named("restored");
    pipeline.inbox("in", Codec.STRING, Duration.ofDays(1)).subscription("out");
    return pipeline;
  }

  private static Pipeline mirroring(MapMirror mirror) {
    Pipeline pipeline = Pipeline.named("restored").parallelism(2);
    pipeline
        .inbox("in", Codec.STRING)
        .keyBy(row -> row.substring(0, row.indexOf('=')), Codec.STRING)
        .toTable("rows", row -> row.endsWith("="))
        .filter("shown", row -> !row.startsWith("hidden"))
        .mirror("copy", mirror);
    return pipeline;
  }
}
