package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.StoredState.Row;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.connector.Sinks;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredStateTest {
  private static final Duration DAY = Duration.ofDays(1);

  record Last(String word, int length) {}

  private static final class OneByte implements Codec<Integer> {
    @Override
    public void encode(Integer value, Encoder out) {
      out.writeByte(value);
    }

    @Override
    public Integer decode(Decoder in) {
      return in.readByte();
    }

    @Override
    public Schema schema() {
      return Schema.opaque("one-byte");
    }
  }

  private static final ListSpec<Integer> LENGTHS = States.list("lengths", new OneByte());
  private static final ValueSpec<Last> LAST =
      States.value("last", Codec.ofRecord(Last.class)).expiring(TimeToLive.ofProcessingTime(DAY));

  @TempDir Path folder;
  private final ListSource<String> words = ListSource.following(Codec.STRING);

  @Test
  void everyKindOfStateIsShownWithoutTheJobsCode() {
    words.add("p0", List.of("ant", "apple", "bee"));
    Instant drained;
    try (Engine engine = Engine.embedded(folder)) {
      drained = catchUp(engine, allKinds());
    }

    try (JournalReader journal = JournalReader.open(folder)) {
      StoredState state = journal.state("kinds");
      assertThat(rows(state))
          .containsExactlyInAnyOrder(
              new Row("note", "all", "subtask 0", "[\"ant\", \"apple\", \"bee\"]"),
              new Row("note", "last", "a", "Last(word: \"apple\", length: 5)"),
              new Row("note", "lengths", "a", "[0x03, 0x05]"),
              new Row("note", "words", "a", "{\"ant\": 3, \"apple\": 5}"),
              new Row("note", "last", "b", "Last(word: \"bee\", length: 3)"),
              new Row("note", "lengths", "b", "[0x03]"),
              new Row("note", "words", "b", "{\"bee\": 3}"));
      List<Row> ofKey = new ArrayList<>();
      state.forKey("b", ofKey::add);
      assertThat(ofKey).extracting(Row::key).containsExactly("b", "b", "b");

      assertThat(state.query("note", LENGTHS, Codec.STRING, "a")).contains(List.of(3, 5));
      assertThat(state.query("note", LAST, Codec.STRING, "b")).contains(new Last("bee", 3));
      assertThat(state.query("note", LAST, Codec.STRING, "c")).isEmpty();
      assertThat(journal.stateAt("kinds", drained.plus(DAY)).query("note", LAST, Codec.STRING, "b"))
          .as("after its time to live")
          .isEmpty();
    }
  }

  @Test
  void aQuestionThatDoesNotFitSaysWhatThereIs() {
    try (Engine engine = Engine.embedded(folder)) {
      catchUp(engine, counting(1));
      JournalReader journal = engine.journal();
      StoredState state = journal.state("words");

      assertThatThrownBy(() -> journal.state("other")).hasMessageContaining("It holds [words]");
      assertThatThrownBy(() -> state.query("sum", Jobs.COUNT, Codec.STRING, "a"))
          .hasMessageContaining("[count]");
      assertThatThrownBy(() -> state.query("count", LAST, Codec.STRING, "a"))
          .hasMessageContaining("has no state 'last'");
      assertThatThrownBy(() -> state.query("count", Jobs.COUNT, Codec.INT, 1))
          .hasMessageContaining("has keys of string");
      assertThatThrownBy(
              () -> state.query("count", States.list("count", Codec.LONG), Codec.STRING, "a"))
          .hasMessageContaining("is reducing state of long");
      assertThatThrownBy(() -> journal.stateAt("words", Instant.MIN))
          .hasMessageContaining("begins at " + journal.historyFrom("words").orElseThrow());
      assertThat(rows(journal.stateAt("words", Instant.MAX))).isEmpty();
      assertThatThrownBy(() -> counting(1).retainHistory(Duration.ofNanos(1)))
          .hasMessageContaining("a millisecond or more");
    }
  }

  @Test
  void anOpenEngineReadsThePastOfARunningJobThatIsLargerThanItsMemory() {
    List<String> many = IntStream.range(0, 20_000).mapToObj(i -> "w" + i).toList();
    try (Engine engine = Engine.embedded(folder, Settings.defaults().withStateMemory(1 << 20))) {
      words.add("p0", many);
      Instant first = catchUp(engine, counting(1));
      words.add("p0", many);
      Job job = engine.start(counting(2));
      engine.journal().close();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> Jobs.query(job, "count", Jobs.COUNT, "w19999").orElse(0L) == 2);
      StoredState then = engine.journal().stateAt("words", first);
      assertThat(rows(then)).hasSize(many.size()).allMatch(row -> row.value().equals("1"));
      assertThat(then.query("count", Jobs.COUNT, Codec.STRING, "w7")).contains(1L);
      assertThat(engine.journal().state("words").query("count", Jobs.COUNT, Codec.STRING, "w19999"))
          .contains(2L);
      assertThat(Jobs.catchUp(job)).isEqualTo(Job.Outcome.DRAINED);
    }
  }

  @Test
  void aCopyTakesThePresentOnly() throws IOException {
    Path copy = folder.resolve("copy.zip");
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      for (int round = 0; round < 3; round++) {
        words.add("p0", Collections.nCopies(200_000, "a"));
        catchUp(engine, counting(1));
      }
      engine.saveCopy("words", copy);
      engine.restoreCopy(copy, "again");

      assertThat(rows(engine.journal().state("again")))
          .containsExactly(new Row("count", "count", "a", "600000"));
      assertThat(engine.journal().historyFrom("again")).isEmpty();
      try (ZipFile zip = new ZipFile(copy.toFile())) {
        long written = engine.journal().writes("words").get(1).bytes();
        assertThat(zip.stream().mapToLong(ZipEntry::getSize).sum()).isLessThan(written / 2);
      }
    }
  }

  /** Returns a time at which the job was drained, and after which any further work is done. */
  private static Instant catchUp(Engine engine, Pipeline pipeline) {
    try (Job job = engine.start(pipeline)) {
      Jobs.catchUp(job);
    }
    Instant drained = Instant.now().plusMillis(2);
    await().until(() -> Instant.now().isAfter(drained.plusMillis(2)));
    return drained;
  }

  private static List<Row> rows(StoredState state) {
    List<Row> rows = new ArrayList<>();
    state.forEach(rows::add);
    return rows;
  }

  private Pipeline counting(int parallelism) {
    Pipeline pipeline = Pipeline.named("words").parallelism(parallelism).retainHistory(DAY);
    Jobs.count(pipeline.source("words", words).keyBy(word -> word, Codec.STRING))
        .sink("out", Sinks.discarding());
    return pipeline;
  }

  private Pipeline allKinds() {
    Pipeline pipeline = Pipeline.named("kinds").parallelism(1).retainHistory(DAY);
    pipeline
        .source("words", words)
        .keyBy(word -> word.substring(0, 1), Codec.STRING)
        .transform(
            "note",
            Codec.STRING,
            (context, out) -> {
              ValueState<Last> last = context.register(LAST);
              ListState<Integer> lengths = context.register(LENGTHS);
              MapState<String, Integer> seen =
                  context.register(States.map("words", Codec.STRING, Codec.INT));
              ListState<String> all = context.register(States.operatorList("all", Codec.STRING));
              return word -> {
                last.set(new Last(word, word.length()));
                lengths.add(word.length());
                seen.put(word, word.length());
                all.add(word);
              };
            })
        .sink("out", Sinks.discarding());
    return pipeline;
  }
}
