package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys run in real sharded entities up to the limit, and the limit changes no result. */
class KeyEntitiesTest {
  private static final ValueSpec<Long> SUM = States.value("sum", Codec.LONG);
  private static final int KEYS = 20;

  record Row(long key, long sum) {}

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 3, Settings.UNLIMITED})
  void theLimitDecidesWhereKeysRunButNotWhatTheyGive(int limit) {
    List<Long> input = LongStream.range(0, 5000).boxed().toList();
    Results<Row> results = new Results<>(Codec.ofRecord(Row.class));
    Map<Long, Set<Boolean>> inEntity = new ConcurrentHashMap<>();
    Pipeline pipeline = Pipeline.named("sums").parallelism(2);
    pipeline
        .source("numbers", ListSource.of(Codec.LONG, input))
        .keyBy(number -> number % KEYS, Codec.LONG)
        .transform(
            "sum",
            Codec.ofRecord(Row.class),
            (context, out) -> {
              ValueState<Long> sum = context.register(SUM);
              return number -> {
                inEntity
                    .computeIfAbsent(context.key(), key -> ConcurrentHashMap.newKeySet())
                    .add(isInKeyEntity());
                sum.set(sum.orElse(0L) + number);
                out.emit(new Row(context.key(), sum.orElse(0L)));
              };
            })
        .sink("results", results.sink());

    try (Engine engine = Engine.embedded(folder, Settings.defaults().withLiveKeys(limit))) {
      Job job = engine.start(pipeline);
      assertThat(job.await()).isEqualTo(Job.Outcome.FINISHED);
      assertThat(job.status().liveKeys()).isEqualTo(Math.min(limit, KEYS));
      assertThat(job.scan("sum", SUM, Codec.LONG)).hasSize(KEYS);
    }

    assertThat(inEntity.values()).allSatisfy(places -> assertThat(places).hasSize(1));
    assertThat(inEntity.values().stream().filter(places -> places.contains(true)))
        .hasSize(Math.min(limit, KEYS));
    long[] sums = new long[KEYS];
    Map<Long, List<Row>> expected =
        input.stream()
            .map(number -> new Row(number % KEYS, sums[(int) (number % KEYS)] += number))
            .collect(Collectors.groupingBy(Row::key));
    assertThat(results.records().stream().collect(Collectors.groupingBy(Row::key)))
        .isEqualTo(expected);
  }

  /** Whether a key's actor is taking a message from its mailbox further down the stack. */
  private static boolean isInKeyEntity() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .dropWhile(name -> !name.endsWith(".KeyEntity"))
                    .takeWhile(name -> !name.endsWith(".LiveKeys"))
                    .anyMatch(name -> name.endsWith(".Mailbox")));
  }
}
