package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the sink leaves in its folder, at each point where a crash may come. */
class CsvSinkTest {
  record Note(String text, int number) {}

  record Writer(String jobId, String step, int generation, int subtask, long claim)
      implements SinkContext {
    @Override
    public Optional<Position> position() {
      return Optional.empty();
    }

    @Override
    public String job() {
      return "job";
    }

    @Override
    public int parallelism() {
      return 2;
    }

    @Override
    public String id() {
      throw new UnsupportedOperationException();
    }
  }

  private static final Writer FIRST = new Writer("j", "out", 1, 0, 1);
  private static final Writer SECOND = new Writer("j", "out", 1, 0, 2);

  @TempDir Path folder;

  @Test
  void recordsReadBackExactly() throws Exception {
    record All(
        String text,
        int small,
        long large,
        double real,
        boolean flag,
        BigDecimal exact,
        DayOfWeek day,
        Instant time,
        LocalDate date,
        Optional<Double> maybe) {}
    Random random = new Random(1);
    List<String> texts = List.of("a,b", "\"é\"", "x\r\ny", " padded ", "#", "=1");
    List<All> records = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      records.add(
          new All(
              texts.get(i % texts.size()),
              random.nextInt(),
              random.nextLong(),
              Math.scalb(random.nextGaussian(), random.nextInt(-1070, 1000)),
              random.nextBoolean(),
              BigDecimal.valueOf(random.nextInt(), random.nextInt(-9, 9)),
              DayOfWeek.of(1 + i % 7),
              Instant.ofEpochSecond(random.nextInt(), i % 2 * i),
              LocalDate.ofEpochDay(i),
              i % 2 == 0 ? Optional.empty() : Optional.of(i / 1000.0)));
    }
    Path output = folder.resolve("new/output");
    SinkWriter<All, String> writer = Csv.write(output, All.class).open(FIRST);
    for (All record : records) {
      writer.write(record);
    }
    writer.publish(writer.prepare(1));
    assertThat(Reading.values(Csv.read(output, All.class))).isEqualTo(records);
  }

  @Test
  void formulasAreNeutralisedOnRequest() throws Exception {
    SinkWriter<Note, String> writer =
        Csv.write(folder, Note.class).neutralisingFormulas().open(FIRST);
    for (String text : List.of("=1+1", "@a", "-b", "a=b")) {
      writer.write(new Note(text, -1));
    }
    writer.publish(writer.prepare(1));
    assertThat(folder.resolve(names().get(0)))
        .hasContent("text,number\n'=1+1,-1\n'@a,-1\n'-b,-1\na=b,-1\n");
  }

  @Test
  void recoveryPublishesWhatWasCommittedOnceAndDropsTheRest() throws Exception {
    SinkWriter<Note, String> crashed = open(FIRST);
    String committed = stage(crashed, 7);
    stage(crashed, 8);
    crashed.write(new Note("unfinished", 9));
    assertThat(names()).hasSize(3).allMatch(name -> name.startsWith("."));

    SinkWriter<Note, String> recovered = open(SECOND);
    recovered.publish(committed);
    recovered.publish(committed);
    recovered.discardAbandoned();
    crashed.close();
    assertThat(names()).containsExactly("out-j-0001-0000-000001-0000000007.csv");
    Path published = folder.resolve(names().get(0));
    assertThat(published).hasContent("text,number\nepoch,7\n");

    Files.delete(published);
    recovered.publish(committed);
    assertThat(names()).isEmpty();
  }

  @Test
  void onlyAWritersOwnPredecessorsAreDiscarded() throws Exception {
    List<String> kept = new ArrayList<>();
    for (Writer other :
        List.of(
            SECOND,
            new Writer("j", "out", 1, 0, 3),
            new Writer("j", "out", 1, 1, 1),
            new Writer("j", "out", 2, 0, 1),
            new Writer("k", "out", 0, 0, 1),
            new Writer("j", "out-j", 0, 0, 1))) {
      kept.add(StagedFile.parse(stage(open(other), 1), "out").name());
    }
    stage(open(FIRST), 1);
    stage(open(new Writer("j", "out", 0, 5, 9)), 1);
    open(SECOND).discardAbandoned();
    assertThat(names()).containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void aPublishedFileIsNeverOverwritten() throws Exception {
    SinkWriter<Note, String> original = open(FIRST);
    original.publish(stage(original, 1));
    SinkWriter<Note, String> fromBackup = open(FIRST);
    String staged = stage(fromBackup, 1);
    assertThatThrownBy(() -> fromBackup.publish(staged))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("will not be overwritten");
  }

  @Test
  void aLargeFileEndsItsEpoch() throws Exception {
    SinkWriter<Note, String> writer = open(FIRST);
    Note most = new Note("x".repeat((int) EpochFiles.MAX_FILE_BYTES / 5 * 3), 0);
    writer.write(most);
    assertThat(writer.isFull()).isFalse();
    writer.write(most);
    assertThat(writer.isFull()).isTrue();
    writer.close();
    assertThat(names()).isEmpty();
  }

  @Test
  void failuresThatNeedAPersonSaySo() throws Exception {
    OutputFolder output = new OutputFolder(folder, FIRST, ".csv");
    assertThatThrownBy(() -> output.explain(new IOException("No space left on device")))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining(folder + " is full");
    Path file = Files.createFile(folder.resolve("taken"));
    assertThatThrownBy(() -> Csv.write(file, Note.class).open(FIRST))
        .isInstanceOf(ApusException.class)
        .hasMessageContaining("taken is a file");
  }

  private SinkWriter<Note, String> open(Writer writer) throws IOException {
    return Csv.write(folder, Note.class).open(writer);
  }

  private static String stage(SinkWriter<Note, String> writer, int epoch) throws Exception {
    writer.write(new Note("epoch", epoch));
    return writer.prepare(epoch);
  }

  private List<String> names() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.endsWith(".mark"))
          .toList();
    }
  }
}
