package dev.apus.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.simulation.StoredKeys;
import dev.apus.support.ListSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Random chains of operators over random changes, under crashes and rescales. */
class TablePropertiesTest {
  private static final int SEEDS = 80;
  private static final int KEYS = 16;

  @Test
  void everyTableSettlesOnTheBatchAnswer() {
    Simulation.forSeeds(SEEDS, simulation -> new Trial(simulation).run());
  }

  private record Link(Operator operator, int first, int second) {}

  private static final class Trial {
    private final Simulation simulation;
    private final Random random;
    private final Codec<Row> codec;
    private final List<Link> chain = new ArrayList<>();
    private final List<ListSource<Upsert>> sources =
        List.of(ListSource.following(Upsert.CODEC), ListSource.following(Upsert.CODEC));
    private final List<Map<Long, Row>> inputs = List.of(new HashMap<>(), new HashMap<>());
    private final Map<String, Mirror<Long, Row>> mirrors = new HashMap<>();
    private List<Table<Long, Row>> tables = List.of();

    Trial(Simulation simulation) {
      this.simulation = simulation;
      random = simulation.random();
      codec = random.nextInt(3) == 0 ? Row.OBJECTS : Row.FLAT;
      for (int links = 1 + random.nextInt(3); links > 0; links--) {
        int known = sources.size() + chain.size();
        Operator operator = Operator.values()[random.nextInt(Operator.values().length)];
        chain.add(new Link(operator, known - 1, random.nextInt(known)));
      }
    }

    void run() {
      for (int start = 0; start < 3; start++) {
        change(random.nextInt(40));
        start().runFor(random.nextInt(400));
        change(random.nextInt(15));
        if (start == 2 || random.nextInt(3) == 0) {
          simulation.catchUp();
          verify();
        }
      }
      for (int input = 0; input < inputs.size(); input++) {
        for (long key : List.copyOf(inputs.get(input).keySet())) {
          apply(input, Upsert.delete(key));
        }
      }
      start().catchUp();
      verify();
      simulation.graph().steps().stream()
          .filter(step -> step.keys() != null)
          .forEach(
              step ->
                  assertThat(StoredKeys.count(simulation, step.name()))
                      .as("keys left in %s", step.name())
                      .isZero());
    }

    private void change(int count) {
      for (int i = 0; i < count; i++) {
        long key = random.nextInt(KEYS) - 2;
        apply(
            random.nextInt(3) == 0 ? 0 : 1,
            random.nextInt(4) == 0
                ? Upsert.delete(key)
                : Upsert.put(key, random.nextInt(3), random.nextInt(12) - 3));
      }
    }

    private void apply(int input, Upsert upsert) {
      sources.get(input).add("p" + Math.floorMod(upsert.key(), 2), List.of(upsert));
      inputs.get(input).compute(upsert.key(), (key, old) -> upsert.row().orElse(null));
    }

    private Simulation start() {
      Pipeline pipeline = Pipeline.named("tables").parallelism(1 + random.nextInt(3));
      tables = new ArrayList<>();
      for (ListSource<Upsert> source : sources) {
        tables.add(Upsert.table(pipeline, "t" + tables.size(), source, codec));
      }
      for (Link link : chain) {
        Table<Long, Row> table =
            link.operator.on("t" + tables.size(), tables.get(link.first), tables.get(link.second));
        tables.add(random.nextInt(8) == 0 ? table.parallelism(2) : table);
        mirrors.computeIfAbsent(table.name(), name -> new Mirror<>(table)).attachTo(table);
      }
      return simulation.withNodes(1 + random.nextInt(2)).start(pipeline);
    }

    private void verify() {
      List<Map<Long, Row>> expected = new ArrayList<>(inputs);
      for (Link link : chain) {
        Table<Long, Row> table = tables.get(expected.size());
        Map<Long, Row> rows = link.operator.on(expected.get(link.first), expected.get(link.second));
        expected.add(rows);
        assertThat(mirrors.get(table.name()).rows())
            .as("the mirror of %s in %s", link, chain)
            .isEqualTo(rows);
        assertThat(simulation.scan(table)).as("a scan of %s in %s", link, chain).isEqualTo(rows);
      }
    }
  }
}
