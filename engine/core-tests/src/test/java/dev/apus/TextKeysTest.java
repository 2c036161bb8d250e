package dev.apus;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextKeysTest {
  private record Seen(String key, long count) {}

  private static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);

  /** "Aa" and "BB" have one hash code, and the endings make keys short, long and very long. */
  @Test
  void eachKeyHasItsOwnStateWhetherKeysRepeatOrNot(@TempDir Path folder) {
    SplittableRandom random = new SplittableRandom(1);
    List<String> endings = List.of("", "-of-some-length", "x".repeat(80));
    List<String> keys = new ArrayList<>();
    for (int distinct : new int[] {20, 5_000, 20}) {
      for (int i = 0; i < 25_000; i++) {
        keys.add(
            (random.nextBoolean() ? "Aa" : "BB")
                + random.nextInt(distinct)
                + endings.get(random.nextInt(endings.size())));
      }
    }
    Codec<Seen> codec = Codec.ofRecord(Seen.class);
    Results<Seen> seen = new Results<>(codec);
    Pipeline pipeline = Pipeline.named("keys").parallelism(2);
    pipeline
        .source("keys", ListSource.of(Codec.STRING, keys))
        .keyBy(key -> key, Codec.STRING)
        .<Seen>swift(
            "count",
            codec,
            (context, out) -> {
              ReducingState<Long> count = context.register(COUNT);
              return unused -> out.emit(new Seen(context.key(), count.add(1L)));
            })
        .sink("seen", seen.sink());

    try (Engine engine = Engine.embedded(folder, Settings.defaults().withLiveKeys(100))) {
      engine.start(pipeline).await();
    }

    assertThat(seen.records().stream().collect(toMap(Seen::key, Seen::count, Math::max)))
        .isEqualTo(keys.stream().collect(groupingBy(key -> key, counting())));
  }
}
