package dev.apus.backup;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.Backups;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.JournalReader;
import dev.apus.Pipeline;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceReader;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The schedule, and files that are not what they should be. */
class BackupFolderTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;

  @Test
  void theScheduleKeepsTheLastFewAndHoldsReleasesToTheOldest() {
    ReleasedSource source =
        new ReleasedSource(ListSource.following(Codec.INT).add("p0", List.of(1, 2, 3)));
    Pipeline pipeline = Pipeline.named("job");
    Jobs.count(pipeline.source("in", source).keyBy(key -> key, Codec.INT));
    Backups schedule = Backups.in(backups()).every(Duration.ofSeconds(1)).keeping(2);
    Set<Instant> made = new TreeSet<>();
    try (Engine engine =
            Engine.embedded(folder.resolve("state"), Settings.defaults().withBackups(schedule));
        Job job = engine.start(pipeline)) {
      await()
          .atMost(PATIENCE)
          .until(
              () -> {
                job.status().lastBackup().ifPresent(made::add);
                return made.size() >= 3 && source.oldestAtRelease != null;
              });
    }

    assertThat(files()).hasSizeBetween(2, 3).noneMatch(file -> file.toString().endsWith("draft"));
    Restore.from(source.oldestAtRelease).into(folder.resolve("restored"));
    try (JournalReader restored = JournalReader.open(folder.resolve("restored"))) {
      List<StoredState.Row> rows = new ArrayList<>();
      restored.state("job").forEach(rows::add);
      assertThat(rows).hasSize(3);
    }
  }

  @Test
  void oneIsMadeAtTheStartAndAfterEachRescale() {
    Settings settings = Settings.defaults().withBuild("1.0").withBackups(Backups.in(backups()));
    try (Engine engine = Engine.embedded(folder.resolve("state"), settings);
        Job job = engine.start(pipeline("job").parallelism(1))) {
      await().atMost(PATIENCE).until(() -> job.status().lastBackup().isPresent());
      Optional<Instant> first = job.status().lastBackup();
      Jobs.join(job.rescale(2));
      await().atMost(PATIENCE).until(() -> !job.status().lastBackup().equals(first));

      assertThat(files()).hasSize(2);
      assertThat(Restore.from(backups()).verify().build()).isEqualTo("1.0");
    }
    try (Engine empty = Engine.embedded(folder.resolve("lost"), settings)) {
      assertThatThrownBy(() -> empty.start(pipeline("job")))
          .hasMessageContaining("If its state was lost, restore it");
      assertThat(empty.jobs()).isEmpty();
    }
  }

  @Test
  void oneIsMadeAfterARestoreSoThatTheNextRestoreDoesNotUndoIt() {
    List<Backup> made = backUp("job", "job");
    Restore.from(made.get(0).file()).into(folder.resolve("restored"));

    Settings settings = Settings.defaults().withBackups(Backups.in(backups()));
    try (Engine engine = Engine.embedded(folder.resolve("restored"), settings);
        Job job = engine.start(pipeline("job"))) {
      await()
          .atMost(PATIENCE)
          .until(() -> job.status().lastBackup().filter(made.get(1).time()::isBefore).isPresent());
    }
  }

  @Test
  void aFolderThatCannotBeWrittenIsANoticeAndStopsNothing() throws IOException {
    Path parent = Files.createDirectory(folder.resolve("volume"));
    Backups schedule = Backups.in(parent.resolve("backups")).every(Duration.ofSeconds(1));
    try (Engine engine =
            Engine.embedded(folder.resolve("state"), Settings.defaults().withBackups(schedule));
        Job job = engine.start(pipeline("job"))) {
      await().atMost(PATIENCE).until(() -> job.status().lastBackup().isPresent());
      Files.move(parent, folder.resolve("unmounted"));
      Files.createFile(parent);
      await().atMost(PATIENCE).until(() -> !job.status().notices().isEmpty());
      Jobs.join(job.inbox("in", Codec.INT).send(1));

      Files.delete(parent);
      await()
          .atMost(PATIENCE)
          .until(() -> job.status().notices().isEmpty() && job.status().lastBackup().isPresent());
    }
  }

  @Test
  void anyByteThatIsChangedOrCutOffIsFoundAndAnOlderBackupIsUsed() throws IOException {
    List<Backup> made = backUp("job", "job");
    Path newest = made.get(1).file();
    byte[] whole = Files.readAllBytes(newest);

    for (int at = 0; at < whole.length; at += 1 + at % 7) {
      byte[] changed = whole.clone();
      changed[at] ^= (byte) (1 << at % Byte.SIZE);
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        Files.write(newest, damaged);
        assertThatThrownBy(() -> Restore.from(newest).into(folder.resolve("restored")))
            .isInstanceOf(ApusException.class)
            .hasMessageContaining(newest.toString());
      }
    }

    assertThat(folder.resolve("restored")).doesNotExist();
    Backup used = Restore.from(backups()).verify();
    assertThat(used.file()).isEqualTo(made.get(0).file());
    assertThat(used.consequences().get(0)).contains("A newer backup was passed over", "cut short");
  }

  @Test
  void aFolderWithNoneOrWithSeveralJobsSaysSo() {
    assertThatThrownBy(() -> Restore.from(backups()).verify())
        .hasMessageContaining("There is no backup in");
    backUp("job", "job-2");

    assertThatThrownBy(() -> Restore.from(backups()).verify()).hasMessageContaining("[job, job-2]");
    assertThat(Restore.from(backups()).ofJob("job").verify().job()).isEqualTo("job");
  }

  private List<Backup> backUp(String... jobs) {
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      return Stream.of(jobs)
          .map(
              name -> {
                try (Job job = engine.start(pipeline(name))) {
                  return Jobs.join(job.backUp(backups()));
                }
              })
          .toList();
    }
  }

  private Path backups() {
    return folder.resolve("backups");
  }

  private List<Path> files() {
    return Stream.of(requireNonNull(backups().toFile().listFiles()))
        .map(File::toPath)
        .sorted()
        .toList();
  }

  private static Pipeline pipeline(String name) {
    Pipeline pipeline = Pipeline.named(name);
    Jobs.count(pipeline.inbox("in", Codec.INT).keyBy(key -> key, Codec.INT));
    return pipeline;
  }

  /** Keeps a copy of the oldest backup that there is when its records are released. */
  private final class ReleasedSource implements Source<Integer, Integer> {
    volatile Path oldestAtRelease;
    private final Source<Integer, Integer> records;

    ReleasedSource(Source<Integer, Integer> records) {
      this.records = records;
    }

    @Override
    public Codec<Integer> codec() {
      return Codec.INT;
    }

    @Override
    public Codec<Integer> positionCodec() {
      return Codec.INT;
    }

    @Override
    public boolean isBounded() {
      return false;
    }

    @Override
    public List<String> partitions() throws Exception {
      return records.partitions();
    }

    @Override
    public SourceReader<Integer, Integer> open(String partition, Integer position)
        throws Exception {
      return records.open(partition, position);
    }

    @Override
    public void release(String partition, Integer position) throws IOException {
      Path oldest =
          files().stream()
              .filter(file -> file.toString().endsWith("backup"))
              .findFirst()
              .orElseThrow();
      oldestAtRelease =
          Files.copy(oldest, folder.resolve("oldest"), StandardCopyOption.REPLACE_EXISTING);
    }
  }
}
