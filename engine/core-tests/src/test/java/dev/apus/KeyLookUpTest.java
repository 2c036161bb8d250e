package dev.apus;

import static dev.apus.support.Jobs.catchUp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.StoredState.Row;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.state.ListState;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyLookUpTest {
  private static final Codec<String> OPAQUE =
      new Codec<>() {
        @Override
        public void encode(String word, Encoder out) {
          word.chars().forEach(out::writeByte);
        }

        @Override
        public String decode(Decoder in) {
          return new String(in.readRaw(in.remaining()), StandardCharsets.US_ASCII);
        }

        @Override
        public Schema schema() {
          return Schema.opaque("word");
        }
      };

  record Place(String row, long seat) {}

  @Test
  void aRunningJobShowsAKeyAsItsJournalDoes(@TempDir Path folder) {
    Pipeline pipeline = Pipeline.named("keys").parallelism(2);
    DataStream<Long> numbers =
        pipeline
            .source(
                "numbers",
                ListSource.following(Codec.LONG)
                    .add("p0", LongStream.range(0, 9000).boxed().toList()))
            .watermarks(Watermarks.ofMillis(n -> n, Duration.ofDays(1)));
    numbers.keyBy(n -> n % 3000, Codec.LONG).count("by-long");
    numbers.keyBy(n -> (int) (n % 9), Codec.INT).count("by-int");
    // More keys than a page has.
    numbers.keyBy(n -> new Place("a", n), Codec.ofRecord(Place.class)).count("by-record");
    numbers
        .keyBy(n -> n % 3000, Codec.LONG)
        .window(Windows.tumbling(Duration.ofSeconds(1)))
        .reduce("windows", Long::sum);
    numbers
        .keyBy(n -> String.valueOf(n % 4000), Codec.STRING)
        .<Long>transform(
            "by-text",
            Codec.LONG,
            (context, out) -> {
              ListState<String> seen = context.register(States.list("seen", Codec.STRING));
              MapState<Long, Long> halves =
                  context.register(States.map("halves", Codec.LONG, Codec.LONG));
              return n -> {
                seen.add("#" + n);
                halves.put(n, n / 2);
              };
            });

    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      catchUp(job);
      assertThat(lookUp(job, "7"))
          .contains(
              new Row("by-text", "seen", "7", "[\"#7\", \"#4007\", \"#8007\"]"),
              new Row("by-text", "halves", "7", "{7: 3, 8007: 4003, 4007: 2003}"),
              new Row("windows", "panes", "7", "{0: 7, 3000: 3007}"))
          .extracting(Row::step)
          .contains("by-long", "by-int", "windows");
      assertThat(lookUp(job, "nobody")).isEmpty();
      for (String key :
          List.of("7", "2999", "Place(row: \"a\", seat: 0)", "Place(row: \"a\", seat: 8999)")) {
        List<Row> stored = new ArrayList<>();
        engine.journal().state(job.name()).forKey(key, stored::add);
        assertThat(lookUp(job, key)).isNotEmpty().containsExactlyInAnyOrderElementsOf(stored);
      }

      job.close();
      assertThatThrownBy(() -> lookUp(job, "7")).hasMessageContaining("is closed");
    }
  }

  @Test
  void whatAnOpaqueCodecWroteIsShownWithoutItsLength(@TempDir Path folder) {
    Pipeline pipeline = Pipeline.named("opaque").parallelism(1);
    KeyedStream<String, String> words =
        pipeline
            .source("words", ListSource.following(OPAQUE).add("p0", List.of("b", "aa")))
            .watermarks(Watermarks.ofMillis(word -> 1000L * word.length(), Duration.ofDays(1)))
            .keyBy(word -> "k", Codec.STRING);
    words.window(Windows.tumbling(Duration.ofSeconds(1))).reduce("windows", String::concat);
    words.<String>transform(
        "keep",
        OPAQUE,
        (context, out) -> {
          ValueState<String> last = context.register(States.value("last", OPAQUE));
          ListState<String> all = context.register(States.list("all", OPAQUE));
          MapState<String, String> map = context.register(States.map("map", OPAQUE, OPAQUE));
          return word -> {
            last.set(word);
            all.add(word);
            map.put(word, word);
          };
        });

    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      catchUp(job);
      List<Row> stored = new ArrayList<>();
      engine.journal().state(job.name()).forKey("k", stored::add);
      assertThat(lookUp(job, "k"))
          .contains(
              new Row("windows", "panes", "k", "{1000: 0x62}"),
              new Row("keep", "last", "k", "0x6161"),
              new Row("keep", "all", "k", "[0x62, 0x6161]"),
              new Row("keep", "map", "k", "{0x6161: 0x6161, 0x62: 0x62}"))
          .containsExactlyInAnyOrderElementsOf(stored);
    }
  }

  private static List<Row> lookUp(Job job, String key) {
    return job.inspect(key).toCompletableFuture().join();
  }
}
