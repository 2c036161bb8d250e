package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.function.Output;
import dev.apus.support.ChildJvm;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.support.SharedEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Keys are equal when their encoded bytes are. */
class KeysTest {
  @RegisterExtension static final SharedEngine ENGINE = new SharedEngine();

  enum Colour {
    RED,
    BLUE
  }

  record Wrapped(byte[] bytes) {}

  /** Counts colours in the state folder that it is given, and prints the counts. */
  static final class Colours {
    public static void main(String[] arguments) {
      ListSource<Colour> source = ListSource.following(Codec.ofEnum(Colour.class));
      source.add(arguments[1], Arrays.stream(arguments).skip(2).map(Colour::valueOf).toList());
      Pipeline pipeline = Pipeline.named("colours").parallelism(4);
      Jobs.count(pipeline.source("in", source).keyBy(colour -> colour, source.codec()));
      try (Engine engine = Engine.embedded(Path.of(arguments[0]))) {
        Job job = engine.start(pipeline);
        Jobs.catchUp(job);
        job.scan("count", Jobs.COUNT, source.codec())
            .forEach(count -> System.out.println(count.key() + "=" + count.value()));
      }
    }
  }

  @Test
  void k1AnEnumIsTheSameKeyInAFreshJvm(@TempDir Path folder) throws Exception {
    assertThat(
            ChildJvm.run(
                List.of(), Colours.class, folder.toString(), "first", "RED", "RED", "BLUE"))
        .containsExactlyInAnyOrder("RED=2", "BLUE=1");
    assertThat(ChildJvm.run(List.of(), Colours.class, folder.toString(), "second", "RED"))
        .containsExactlyInAnyOrder("RED=3", "BLUE=1");
  }

  @Test
  void k2ArraysWithTheSameBytesAreOneKey() {
    assertThat(counts(Codec.BYTES, List.of(new byte[] {7, 9}, new byte[] {7, 9})))
        .extracting(KeyValue::value)
        .containsExactly(2L);
    List<Wrapped> wrapped = List.of(new Wrapped(new byte[] {7, 9}), new Wrapped(new byte[] {7, 9}));
    assertThat(counts(Codec.ofRecord(Wrapped.class), wrapped))
        .extracting(KeyValue::value)
        .containsExactly(2L);
  }

  sealed interface Five {
    record AsInt(int value) implements Five {}

    record AsLong(long value) implements Five {}

    record AsText(String value) implements Five {}
  }

  @Test
  void k3KeysThatOnlyLookAlikeStayApart() {
    assertThat(counts(Codec.BYTES, List.of(new byte[] {(byte) 0xFE}, new byte[] {(byte) 0xFF})))
        .extracting(KeyValue::value)
        .containsExactly(1L, 1L);
    List<Five> fives = List.of(new Five.AsInt(5), new Five.AsLong(5), new Five.AsText("5"));
    assertThat(counts(Codec.ofSealed(Five.class), fives))
        .containsExactlyInAnyOrderElementsOf(
            fives.stream().map(five -> new KeyValue<>(five, 1L)).toList());
  }

  @Test
  void aFoldEmitsTheKeyThatItsStateIsUnder() {
    List<Long> longs = new ArrayList<>(List.of(0L));
    for (int bit = 0; bit < Long.SIZE; bit++) {
      longs.addAll(List.of(1L << bit, ~(1L << bit), 0x5555_5555_5555_5555L >> bit));
    }
    assertEmitsItsKeys(Codec.LONG, longs);
    assertEmitsItsKeys(Codec.INT, longs.stream().map(Long::intValue).toList());
    assertEmitsItsKeys(Codec.STRING, List.of("", "a", "a", "a longer key", "a longer kez", "a"));
  }

  /** The key's function gives another key each time that it is called for a record. */
  private static <K> void assertEmitsItsKeys(Codec<K> codec, List<K> keys) {
    Iterator<K> next = keys.iterator();
    Results<KeyValue<K, Long>> counts = new Results<>(KeyValue.codec(codec, Codec.LONG));
    Pipeline pipeline = Pipeline.named(ENGINE.newName()).parallelism(1);
    pipeline
        .source("in", ListSource.of(codec, keys))
        .transform("copy", codec, (Context context, Output<K> out) -> out::emit)
        .keyBy(record -> next.next(), codec)
        .fold("count", 0L, (count, record) -> count + 1)
        .sink("out", counts.sink());
    try (Job job = ENGINE.start(pipeline)) {
      job.await();
    }
    assertThat(counts.records()).map(KeyValue::key).containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void k11ANullKeyIsADeadLetterAndAnEmptyOneIsAKey() {
    Results<BadRecord> letters = new Results<>(BadRecord.CODEC);
    Pipeline pipeline = Pipeline.named(ENGINE.newName());
    countOptionalKeys(pipeline).deadLetters().sink("letters", letters.sink());
    try (Job job = ENGINE.start(pipeline)) {
      job.await();
      assertThat(job.scan("count", Jobs.COUNT, Codec.STRING))
          .containsExactlyInAnyOrder(new KeyValue<>("x", 2L), new KeyValue<>("", 1L));
    }
    assertThat(letters.records())
        .containsExactly(
            new BadRecord(
                "count",
                "p0",
                2,
                "its key is null, holds a null, or has more than 4194304 bytes",
                "Optional.empty"));
  }

  @Test
  void k11ANullKeyFailsAJobThatReadsNoDeadLetters() {
    Pipeline pipeline = Pipeline.named(ENGINE.newName());
    countOptionalKeys(pipeline);
    try (Job job = ENGINE.start(pipeline)) {
      assertThatThrownBy(job::await)
          .hasMessageContainingAll("'count'", "key is null", "p0:2", "deadLetters");
    }
  }

  @Test
  void aKeyPastTheLimitIsABadRecord() {
    Pipeline pipeline = Pipeline.named(ENGINE.newName());
    Jobs.count(
        pipeline
            .source("in", ListSource.of(Codec.STRING, List.of("k".repeat(5_000_000))))
            .keyBy(key -> key, Codec.STRING));
    try (Job job = ENGINE.start(pipeline)) {
      assertThatThrownBy(job::await)
          .hasMessageContainingAll("'count'", "p0:1", "4194304 bytes", "deadLetters");
    }
  }

  private static StepStream<Long> countOptionalKeys(Pipeline pipeline) {
    List<Optional<String>> keys =
        List.of(Optional.of("x"), Optional.empty(), Optional.of(""), Optional.of("x"));
    return Jobs.count(
        pipeline
            .source("in", ListSource.of(Codec.optionalOf(Codec.STRING), keys))
            .keyBy(key -> key.orElse(null), Codec.STRING));
  }

  /** The counts of some keys, which must be the same before and after a restore. */
  private static <K> List<KeyValue<K, Long>> counts(Codec<K> codec, List<K> keys) {
    Pipeline pipeline = Pipeline.named(ENGINE.newName());
    Jobs.count(pipeline.source("in", ListSource.of(codec, keys)).keyBy(key -> key, codec));
    List<KeyValue<K, Long>> before;
    try (Job job = ENGINE.start(pipeline)) {
      job.await();
      before = job.scan("count", Jobs.COUNT, codec).toList();
    }
    try (Job job = ENGINE.start(pipeline)) {
      assertThat(job.scan("count", Jobs.COUNT, codec).toList())
          .usingRecursiveComparison()
          .isEqualTo(before);
    }
    return before;
  }
}
