package dev.apus.soak.cluster;

import dev.apus.soak.Report;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Does seeded faults to a cluster of five. While one lasts another may strike, but they never harm
 * more than two nodes at once, since only a majority carries on.
 */
final class Saboteur {
  static final int NODES = 5;

  private static final int MAX_VICTIMS = 2;
  private static final int MAX_PARALLELISM = 7;

  /** Beyond the ten seconds after which a node gives its subtasks away. */
  private static final long MAX_DATABASE_CUT_MILLIS = 15_000;

  /** Those that can strike while another lasts. */
  private static final List<Fault> SUDDEN =
      List.of(Fault.KILL, Fault.FREEZE, Fault.DATABASE_RESTART, Fault.RESCALE);

  private final ClusterRig rig;
  private final long timeoutMillis;
  private final Report report;
  private final Random random;
  private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
  private final Set<NodeProcess> victims = new HashSet<>();
  private final List<CompletableFuture<?>> rescales = new ArrayList<>();

  /** Whether a fault strikes within another, which may keep the job from going on. */
  private boolean isSecond;

  private int overlaps;
  private int callBacks;

  Saboteur(ClusterRig rig, Duration failureTimeout, long seed, Report report) {
    this.rig = rig;
    this.report = report;
    timeoutMillis = failureTimeout.toMillis();
    random = new Random(seed);
  }

  /** Each fault as often as it has cards, in a seeded order. */
  List<Fault> shuffledDeck(List<Fault> kinds) {
    List<Fault> deck = new ArrayList<>();
    kinds.forEach(fault -> deck.addAll(Collections.nCopies(fault.cards, fault)));
    Collections.shuffle(deck, random);
    return deck;
  }

  /** Returns once the cluster is whole again, and has caught up. */
  void strike(Fault fault) throws IOException, InterruptedException {
    // However many draws one fault takes, the next gets the same ones.
    Random dice = new Random(random.nextLong());
    inflict(fault, dice, () -> perhapsStrikeAgain(dice));
    recover();
  }

  Map<Fault, Integer> counts() {
    return Collections.unmodifiableMap(counts);
  }

  int total() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The faults that struck while another lasted. */
  int overlaps() {
    return overlaps;
  }

  /** The upgrades that needed a node of the old build once more. */
  int callBacks() {
    return callBacks;
  }

  private void recover() throws IOException, InterruptedException {
    for (CompletableFuture<?> rescale : rescales) {
      rig.isDone(rescale, "A rescale");
    }
    rescales.clear();
    rig.awaitWhole();
    rig.awaitResults();
    rig.awaitWhole();
    victims.clear();
    report.log("recovered");
  }

  private void perhapsStrikeAgain(Random dice) throws IOException, InterruptedException {
    if (dice.nextInt(3) == 0) {
      Fault second = SUDDEN.get(dice.nextInt(SUDDEN.size()));
      // The moments just after a fault are as delicate as those of a node's removal.
      rig.pause(dice.nextLong(dice.nextBoolean() ? 300 : timeoutMillis + 1000));
      if (victims.size() < MAX_VICTIMS || !(second == Fault.KILL || second == Fault.FREEZE)) {
        overlaps++;
        isSecond = true;
        inflict(second, dice, () -> {});
        isSecond = false;
      }
    }
  }

  private void inflict(Fault fault, Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    counts.merge(fault, 1, Integer::sum);
    report.log("FAULT " + total() + ": " + fault);
    switch (fault) {
      case KILL -> {
        choose(1, dice).forEach(NodeProcess::kill);
        meanwhile.run();
      }
      case FREEZE -> freeze(dice, meanwhile);
      case PARTITION -> {
        Set<NodeProcess> apart = choose(1 + dice.nextInt(MAX_VICTIMS), dice);
        rig.fleet.network.cut(entrancesOf(apart));
        last(dice, meanwhile);
        mend();
      }
      case DATABASE_CUT -> cutFromDatabase(dice, meanwhile);
      case DATABASE_RESTART -> restartDatabase(dice, meanwhile);
      case RESCALE -> {
        rescale(dice);
        meanwhile.run();
      }
      case UPGRADE -> upgrade(dice, meanwhile);
    }
  }

  private void freeze(Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    Set<NodeProcess> frozen = choose(1, dice);
    for (NodeProcess node : frozen) {
      node.signal("STOP");
    }
    last(dice, meanwhile);
    for (NodeProcess node : frozen) {
      node.signal("CONT");
    }
  }

  /** A fault ends at some time around the failure time-out, or once the job has gone on without. */
  private void last(Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    boolean isLong = dice.nextBoolean();
    long millis = dice.nextLong(timeoutMillis * 3 / 2);
    meanwhile.run();
    if (isLong && !isSecond) {
      rig.awaitResults();
    } else {
      rig.pause(millis);
    }
  }

  /** The job may not go on meanwhile: a subtask that hangs in a read cannot move for a minute. */
  private void cutFromDatabase(Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    rig.fleet.network.cutFromDatabase(entrancesOf(choose(1, dice)));
    meanwhile.run();
    rig.traffic.mark();
    rig.pause(dice.nextLong(MAX_DATABASE_CUT_MILLIS));
    report.log(rig.traffic.missing().size() + " keys are behind");
    mend();
  }

  private void mend() {
    report.log("mended");
    rig.fleet.network.mend();
  }

  private void restartDatabase(Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    rig.setDatabaseDown(true);
    rig.fleet.postgres.stop();
    meanwhile.run();
    rig.pause(dice.nextLong(3000));
    rig.fleet.postgres.restart();
    rig.setDatabaseDown(false);
    report.log("the database is back");
  }

  private void rescale(Random dice) {
    List<NodeProcess> nodes = rig.serving();
    NodeProcess node = nodes.get(dice.nextInt(nodes.size()));
    int parallelism =
        1 + (node.view().parallelism() + dice.nextInt(MAX_PARALLELISM - 1)) % MAX_PARALLELISM;
    report.log(node + ": rescale to " + parallelism);
    rescales.add(node.call(BankNode.Call.RESCALE, parallelism));
  }

  private void upgrade(Random dice, Rollout.Meanwhile meanwhile)
      throws IOException, InterruptedException {
    List<Rollout.Ending> endings = List.of(Rollout.Ending.values());
    Rollout.Ending ending = endings.get(dice.nextInt(endings.size()));
    report.log("to build " + (rig.build() + 1) + ", ending with " + ending);
    Rollout rollout = new Rollout(rig, ending);
    rollout.run(
        () -> {
          // The rollout has waited for all nodes, and one is leaving.
          victims.clear();
          meanwhile.run();
        });
    callBacks += rollout.hasCalledBack() ? 1 : 0;
  }

  /** The oldest node places the subtasks, so it is chosen more often than the others. */
  private Set<NodeProcess> choose(int count, Random dice) {
    List<NodeProcess> nodes = new ArrayList<>(rig.fleet.nodes());
    nodes.removeIf(node -> victims.contains(node) || !node.wasReady());
    Set<NodeProcess> chosen = new HashSet<>();
    while (chosen.size() < count && !nodes.isEmpty()) {
      chosen.add(nodes.remove(Math.max(0, dice.nextInt(nodes.size() + 1) - 1)));
    }
    victims.addAll(chosen);
    chosen.forEach(rig::harm);
    report.log("victims: " + chosen);
    return chosen;
  }

  private static Set<Integer> entrancesOf(Set<NodeProcess> nodes) {
    return nodes.stream().map(node -> node.entrance).collect(Collectors.toSet());
  }
}
