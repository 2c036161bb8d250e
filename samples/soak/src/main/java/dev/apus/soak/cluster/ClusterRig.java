package dev.apus.soak.cluster;

import dev.apus.soak.Report;
import dev.apus.soak.SoakFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * A fleet under traffic. While one of its methods waits, it does a supervisor's and a load
 * balancer's work, and throws a {@link SoakFailure} as soon as a check fails.
 */
final class ClusterRig implements AutoCloseable {
  /** A longer wait for anything is a hang. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private static final long TICK_MILLIS = 200;
  private static final long POLL_MILLIS = 200;
  private static final int POLLS_PER_NOTE = 25;

  /** While only a cold JVM is awaited, there is so many times less traffic, to leave it a core. */
  private static final int EASING = 5;

  /** One for the new node of a rolling upgrade, and one for an old build that is called back. */
  private static final int SPARE_ADDRESSES = 2;

  final Fleet fleet;
  final Traffic traffic;

  private final int size;
  private final Report report;
  private final SplittableRandom random;
  private final ScheduledExecutorService clients = Executors.newSingleThreadScheduledExecutor();
  private final CompletableFuture<?> ticking = new CompletableFuture<>();
  private final Set<NodeProcess> served = new HashSet<>();
  private final Set<NodeProcess> retired = new HashSet<>();
  private final Set<NodeProcess> harmed = new HashSet<>();
  private final Set<NodeProcess> hindered = new HashSet<>();
  private volatile boolean isWaitingForJvm;
  private long skippedTicks;
  private int replicas;
  private boolean isDatabaseDown;
  private int build = 1;
  private int victimsDowned;
  private int bystandersDowned;
  private int failedStarts;

  ClusterRig(int size, Duration failureTimeout, long seed, Report report) throws IOException {
    this.size = size;
    this.report = report;
    random = new SplittableRandom(seed);
    traffic = new Traffic(random.nextLong());
    fleet = new Fleet(size + SPARE_ADDRESSES, failureTimeout, report);
  }

  /** The build of the nodes that the supervisor starts. */
  int build() {
    return build;
  }

  void deployNextBuild() {
    build++;
  }

  /** The nodes that serve clients, the oldest first. */
  List<NodeProcess> serving() {
    return fleet.nodes().stream()
        .filter(node -> served.contains(node) && !node.wasKilled() && node.isReady())
        .toList();
  }

  NodeProcess start(int ofBuild) throws IOException {
    NodeProcess node = fleet.start(ofBuild, random);
    if (isDatabaseDown) {
      hindered.add(node);
    }
    return node;
  }

  /** Says whether the database is down. A node that starts meanwhile may give up. */
  void setDatabaseDown(boolean isDown) {
    isDatabaseDown = isDown;
    hinderStarts();
  }

  /** Says that a fault may have the node downed. */
  void harm(NodeProcess node) {
    harmed.add(node);
  }

  /** Takes a node out of service, lets it finish its calls, and has it leave with SIGTERM. */
  void retire(NodeProcess node) throws IOException, InterruptedException {
    retired.add(node);
    withdraw(node);
    await(node + " to answer its calls", () -> traffic.openCallsTo(node) == 0);
    node.terminate();
  }

  /** Repeats a call on other nodes, for as long as they are lost before they answer. */
  void request(Predicate<NodeProcess> where, BankNode.Call call, Object argument)
      throws IOException, InterruptedException {
    while (true) {
      await("a node to take " + call, () -> serving().stream().anyMatch(where));
      List<NodeProcess> able = serving().stream().filter(where).toList();
      if (!able.isEmpty()
          && isDone(able.get(random.nextInt(able.size())).call(call, argument), call.name())) {
        return;
      }
    }
  }

  /** Waits for the answer to a call, and returns false if its node was lost instead. */
  boolean isDone(CompletableFuture<?> call, String what) throws IOException, InterruptedException {
    await(what + " to be answered", call::isDone);
    try {
      call.join();
      return true;
    } catch (CompletionException e) {
      if (e.getCause() instanceof NodeLost) {
        return false;
      }
      throw new SoakFailure(what + " failed: " + e.getCause());
    }
  }

  /** Starts the nodes, and waits until results flow. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failure.
  void begin() throws IOException, InterruptedException {
    // One at a time, since a busy machine can take minutes to let several cold JVMs in at once.
    while (replicas < size) {
      replicas++;
      awaitWhole();
    }
    traffic.tick();
    clients.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    awaitResults();
  }

  /** Waits until all nodes serve, and each knows of the others and of no more. */
  void awaitWhole() throws IOException, InterruptedException {
    await(
        "all nodes to serve",
        () -> {
          int all = fleet.nodes().size();
          isWaitingForJvm = serving().size() < all;
          return all >= replicas
              && serving().size() == all
              && serving().stream().allMatch(node -> node.view().nodes() == all);
        });
  }

  /** Waits until answers show every key with as many deposits as it has been sent by now. */
  void awaitResults() throws IOException, InterruptedException {
    traffic.mark();
    await("answers to show all that was sent", () -> traffic.missing().isEmpty());
  }

  /** Ends the input, and waits until every call is answered and every balance is exact. */
  void finish() throws IOException, InterruptedException {
    traffic.stopProducing();
    await("all sends to be acknowledged", traffic::isAllAcknowledged);
    awaitResults();
    // A repeat could still be on its way, and a drain brings it in.
    int parallelism = serving().get(0).view().parallelism();
    request(node -> true, BankNode.Call.RESCALE, parallelism + 1);
    traffic.askAll();
    serving().forEach(traffic::remove);
    await(
        "all calls to be answered",
        () -> fleet.nodes().stream().allMatch(node -> traffic.openCallsTo(node) == 0));
  }

  /** Lets a fault last. */
  void pause(long millis) throws IOException, InterruptedException {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    await("time to pass", () -> System.nanoTime() - end >= 0);
  }

  void await(String what, BooleanSupplier condition) throws IOException, InterruptedException {
    await(what, PATIENCE, condition);
  }

  void await(String what, Duration patience, BooleanSupplier condition)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    int polls = 0;
    for (supervise(); !condition.getAsBoolean(); supervise()) {
      if (System.nanoTime() - start > patience.toNanos()) {
        throw new SoakFailure(
            "Waited %d s for %s. Behind: %s"
                .formatted(
                    patience.toSeconds(),
                    what,
                    traffic.missing().stream().map(Book::toText).toList()));
      }
      if (++polls % POLLS_PER_NOTE == 0) {
        report.log(
            "waiting for %s: %s, %d keys behind"
                .formatted(what, traffic.figures(), traffic.missing().size()));
      }
      Thread.sleep(POLL_MILLIS);
    }
    traffic.check();
  }

  /** Nodes that were frozen or cut off, and found that the cluster had gone on without them. */
  int victimsDowned() {
    return victimsDowned;
  }

  /** Nodes that the cluster removed though no fault was aimed at them. */
  int bystandersDowned() {
    return bystandersDowned;
  }

  /** Nodes that gave up their start for want of the database, or of their cluster. */
  int failedStarts() {
    return failedStarts;
  }

  @Override
  public void close() throws IOException {
    clients.shutdownNow();
    fleet.close();
  }

  private void tick() {
    try {
      if (!isWaitingForJvm || ++skippedTicks % EASING == 0) {
        traffic.tick();
      }
    } catch (RuntimeException e) {
      ticking.completeExceptionally(e);
    }
  }

  private void supervise() throws IOException {
    ticking.getNow(null);
    for (NodeProcess node : fleet.takeGone()) {
      withdraw(node);
      judge(node);
      retired.remove(node);
      harmed.remove(node);
      hindered.remove(node);
    }
    traffic.check();
    for (NodeProcess node : fleet.nodes()) {
      node.lookAgain();
      if (node.isReady() && !retired.contains(node) && served.add(node)) {
        traffic.add(node);
      }
    }
    while (fleet.nodes().size() < replicas) {
      start(build);
    }
  }

  private void hinderStarts() {
    fleet.nodes().stream().filter(node -> !node.wasReady()).forEach(hindered::add);
  }

  private void withdraw(NodeProcess node) {
    served.remove(node);
    traffic.remove(node);
  }

  private void judge(NodeProcess gone) {
    if (gone.wasDowned()) {
      if (harmed.contains(gone)) {
        victimsDowned++;
      } else {
        report.log(gone + " was downed as a bystander");
        bystandersDowned++;
        // The cluster that they were joining may be no more.
        hinderStarts();
      }
    } else if (gone.stopReason().isEmpty()) {
      if (!gone.wasKilled() && !gone.wasTerminated()) {
        throw new SoakFailure(gone + " has died without cause.");
      }
    } else if (!gone.wasReady() && hindered.contains(gone)) {
      failedStarts++;
    } else {
      throw new SoakFailure(gone + " has stopped. " + gone.stopReason());
    }
  }
}
