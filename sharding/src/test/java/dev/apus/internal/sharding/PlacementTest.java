package dev.apus.internal.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Plays Cluster Sharding's part, and does what the placement says. */
class PlacementTest {
  private final Map<String, List<String>> shards = new TreeMap<>();
  private final List<String> hosts = new ArrayList<>();
  private Map<String, Integer> subtasks = Map.of("read", 6, "count", 6);

  @Property(tries = 200, seed = "7")
  void everyComputationEndsUpEvenHoweverNodesComeAndGo(@ForAll long seed) {
    Random random = new Random(seed);
    shards.clear();
    hosts.clear();
    for (int change = 0; change < 12; change++) {
      if (hosts.size() < 2 || random.nextBoolean()) {
        join("node-" + change);
      } else {
        String gone = hosts.remove(random.nextInt(hosts.size()));
        if (random.nextBoolean()) {
          shards.remove(gone);
        }
      }
      if (change % 4 == 0) {
        subtasks = Map.of("read", 1 + random.nextInt(9), "count", 1 + random.nextInt(30));
      }
      settle();
      subtasks.forEach(
          (computation, count) -> {
            LongSummaryStatistics shares =
                hosts.stream()
                    .mapToLong(
                        node -> namesOf(computation).filter(shards.get(node)::contains).count())
                    .summaryStatistics();
            assertThat(shares.getSum()).isEqualTo((long) count);
            assertThat(shares.getMax() - shares.getMin()).isLessThanOrEqualTo(1);
          });
    }
  }

  @Test
  void aNewNodeTakesOnlyItsShareAndForwardedRecordsStayLocal() {
    join("a");
    join("b");
    settle();
    join("c");
    assertThat(settle()).isEqualTo(4);
    for (List<String> own : shards.values()) {
      assertThat(own.stream().map(name -> Shard.parse(name).subtask()).distinct()).hasSize(2);
    }
  }

  private void join(String node) {
    hosts.add(node);
    shards.put(node, new ArrayList<>());
  }

  /** Returns how many shards moved. */
  private int settle() {
    int moves = 0;
    for (int round = 0; round < 5; round++) {
      subtasks.keySet().stream()
          .sorted()
          .flatMap(this::namesOf)
          .filter(name -> shards.values().stream().noneMatch(own -> own.contains(name)))
          .forEachOrdered(name -> shards.get(placement().nodeFor(name).orElseThrow()).add(name));
      Set<String> misplaced = placement().misplaced();
      if (misplaced.isEmpty()) {
        return moves;
      }
      moves += misplaced.size();
      shards.values().forEach(own -> own.removeAll(misplaced));
    }
    throw new AssertionError("Shards keep moving: " + shards);
  }

  private Stream<String> namesOf(String computation) {
    return IntStream.range(0, subtasks.get(computation))
        .mapToObj(subtask -> new Address("job", 1, computation, subtask).shard());
  }

  private Placement placement() {
    return new Placement(shards, job -> new JobHosts(hosts, subtasks));
  }
}
