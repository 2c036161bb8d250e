package dev.apus.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Restore;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that are backed up, go on, and are then restored into another state folder. */
class RestoredFilesTest {
  record Note(String id, String text) {}

  @TempDir Path folder;

  private Path in;
  private Path out;

  @BeforeEach
  void makeInput() throws IOException {
    in = Files.createDirectory(folder.resolve("in"));
    out = folder.resolve("out");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filesAreReadOnFromTheBackupAndNoOutputIsOverwritten(boolean isOnAnotherDisk)
      throws IOException {
    append("app.log", "1", "2");
    try (Engine engine = engineIn("lost");
        Job job = engine.start(copying())) {
      await().until(() -> linesIn(out).size() == 2);
      backUp(job);
      append("app.log", "3");
      Files.move(in.resolve("app.log"), in.resolve("app.log.1"));
      append("app.log", "4");
      await().until(() -> linesIn(out).size() == 4);
    }
    Map<Path, String> before = filesIn(out);
    append("app.log", "5");
    if (isOnAnotherDisk) {
      Path copy = Files.createDirectory(folder.resolve("copy"));
      for (Path file : filesIn(in).keySet()) {
        Files.copy(file, copy.resolve(file.getFileName()));
      }
      in = copy;
    }

    restore();
    try (Engine engine = engineIn("restored");
        Job job = engine.start(copying())) {
      await().until(() -> linesIn(out).size() >= 7);
      job.catchUp();
      job.await();
    }

    assertThat(filesIn(out)).containsAllEntriesOf(before);
    assertThat(linesIn(out)).containsExactlyInAnyOrder("1", "2", "3", "3", "4", "4", "5");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatWasStagedAtTheBackupIsPublishedOnce(boolean wasPublishedSince) throws IOException {
    append("app.log", "1");
    AtomicReference<RuntimeException> trouble =
        new AtomicReference<>(new UnavailableException("A planned outage", null));
    AtomicBoolean hasStaged = new AtomicBoolean();
    Pipeline held = Pipeline.named("notes").parallelism(1);
    held.source("in", Text.lines(in).following())
        .sink("out", new HeldSink<>(Text.write(out), trouble, hasStaged));
    try (Engine engine = engineIn("lost");
        Job job = engine.start(held)) {
      await().untilTrue(hasStaged);
      backUp(job);
      if (wasPublishedSince) {
        trouble.set(null);
        await().until(() -> linesIn(out).size() == 1);
      } else {
        trouble.set(new ApusException("A planned failure"));
        assertThatThrownBy(job::await).hasMessageContaining("A planned failure");
      }
    }

    restore();
    append("app.log", "2");
    catchUp(copying());

    assertThat(linesIn(out)).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aMirrorRefusesItsOldFolderAndAddsUpToItsTableInANewOne() throws IOException {
    loseAMirroringJob();
    Map<Path, String> before = filesIn(out);

    assertThatThrownBy(() -> catchUp(mirroring(out)))
        .hasMessageContainingAll(out + " has files already", "a new or empty folder");
    Path anew = folder.resolve("anew");
    Files.createDirectories(anew.resolve("rejected"));
    append("notes", "e=1");
    catchUp(mirroring(anew));
    append("notes", "c=2");
    catchUp(mirroring(anew));

    assertThat(filesIn(out)).isEqualTo(before);
    assertThat(weightsIn(anew)).isEqualTo(Map.of("a,2", 1, "c,2", 1, "d,1", 1, "e,1", 1));
  }

  @Test
  void aMirrorRefusesAFolderWhoseReaderHasRemovedItsFiles() throws IOException {
    loseAMirroringJob();
    for (Path file : filesIn(out).keySet()) {
      Files.delete(file);
    }

    assertThatThrownBy(() -> catchUp(mirroring(out)))
        .hasMessageContainingAll("has files already", ".mark");
  }

  @Test
  void whatAMirrorHadStagedAtTheBackupLeavesItsNewFolderUnused() throws IOException {
    append("notes", "a=1");
    AtomicReference<RuntimeException> trouble =
        new AtomicReference<>(new UnavailableException("A planned outage", null));
    AtomicBoolean hasStaged = new AtomicBoolean();
    try (Engine engine = engineIn("lost");
        Job job = engine.start(mirroring(new HeldSink<>(mirrorIn(out), trouble, hasStaged)))) {
      await().untilTrue(hasStaged);
      backUp(job);
      trouble.set(null);
    }

    restore();
    Path anew = folder.resolve("anew");
    catchUp(mirroring(anew));

    assertThat(weightsIn(anew)).isEqualTo(Map.of("a,1", 1));
  }

  private void loseAMirroringJob() throws IOException {
    append("notes", "a=1", "b=1", "c=1");
    try (Engine engine = engineIn("lost");
        Job job = engine.start(mirroring(out))) {
      await().until(() -> weightsIn(out).size() == 3);
      backUp(job);
      append("notes", "a=2", "b=", "d=1");
      await().until(() -> weightsIn(out).equals(Map.of("a,2", 1, "c,1", 1, "d,1", 1)));
    }
    restore();
  }

  private Pipeline copying() {
    Pipeline pipeline = Pipeline.named("notes").parallelism(1);
    pipeline
        .source("in", Text.lines(in).following())
        .sink("out", Text.write(out).linger(Duration.ofMillis(10)));
    return pipeline;
  }

  private static Sink<Change<?, Note>, ?> mirrorIn(Path to) {
    return Csv.write(to, Note.class).linger(Duration.ofMillis(10)).asMirror();
  }

  private Pipeline mirroring(Path to) {
    return mirroring(mirrorIn(to));
  }

  private Pipeline mirroring(Sink<Change<?, Note>, ?> sink) {
    Pipeline pipeline = Pipeline.named("notes").parallelism(2);
    pipeline
        .source("in", Text.lines(in).following())
        .map(
            "parse",
            Codec.ofRecord(Note.class),
            line -> new Note(line.substring(0, 1), line.substring(2)))
        .keyBy(Note::id, Codec.STRING)
        .toTable("latest", note -> note.text.isEmpty())
        .mirror("out", sink);
    return pipeline;
  }

  private Engine engineIn(String state) {
    return Engine.embedded(folder.resolve(state));
  }

  private void backUp(Job job) {
    job.backUp(folder.resolve("backups")).toCompletableFuture().join();
  }

  private void restore() {
    Restore.from(folder.resolve("backups")).into(folder.resolve("restored"));
  }

  private void catchUp(Pipeline pipeline) {
    try (Engine engine = engineIn("restored");
        Job job = engine.start(pipeline)) {
      job.catchUp();
      job.await();
    }
  }

  private void append(String file, String... lines) throws IOException {
    Files.write(in.resolve(file), List.of(lines), CREATE, APPEND);
  }

  /** Without the rows whose weights cancel out. */
  private static Map<String, Integer> weightsIn(Path output) throws IOException {
    Map<String, Integer> weights = new HashMap<>();
    for (String line : linesIn(output)) {
      String[] cells = line.split(",", 2);
      if (!cells[0].equals("_weight")) {
        weights.merge(cells[1], Integer.parseInt(cells[0]), Integer::sum);
      }
    }
    weights.values().removeIf(weight -> weight == 0);
    return weights;
  }

  private static List<String> linesIn(Path output) throws IOException {
    return filesIn(output).values().stream().flatMap(String::lines).toList();
  }

  private static Map<Path, String> filesIn(Path output) throws IOException {
    Map<Path, String> texts = new TreeMap<>();
    try (Stream<Path> files = Files.exists(output) ? Files.list(output) : Stream.empty()) {
      for (Path file : files.toList()) {
        if (!file.getFileName().toString().startsWith(".") && Files.isRegularFile(file)) {
          texts.put(file, Files.readString(file));
        }
      }
    }
    return texts;
  }

  /** Stages as its sink does, and cannot publish while there is trouble. */
  private record HeldSink<T, S>(
      Sink<T, S> sink, AtomicReference<RuntimeException> trouble, AtomicBoolean hasStaged)
      implements Sink<T, S> {
    @Override
    public Codec<S> stagedCodec() {
      return sink.stagedCodec();
    }

    @Override
    public Duration linger() {
      return Duration.ofMillis(10);
    }

    @Override
    public SinkWriter<T, S> open(SinkContext context) throws Exception {
      SinkWriter<T, S> writer = sink.open(context);
      return new SinkWriter<>() {
        @Override
        public void write(T record) throws Exception {
          writer.write(record);
        }

        @Override
        public S prepare(long epoch) throws Exception {
          return writer.prepare(epoch);
        }

        @Override
        public void publish(S staged) throws Exception {
          hasStaged.set(true);
          RuntimeException failure = trouble.get();
          if (failure != null) {
            throw failure;
          }
          writer.publish(staged);
        }

        @Override
        public void close() throws Exception {
          writer.close();
        }
      };
    }
  }
}
