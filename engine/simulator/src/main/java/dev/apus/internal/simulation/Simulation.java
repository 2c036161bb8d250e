package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.Received;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.ownership.EditDraft;
import dev.apus.internal.protocol.ownership.JobWatcher;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.state.KeyedSpec;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs pipelines on the production protocol classes with no actors, under a clock, a network and a
 * disk that one seed controls. Each start is followed by a while of faults: messages are lost,
 * repeated and reordered; subtasks, the coordinator and the whole process crash; nodes are killed,
 * cut off or frozen; nodes and subtasks that were given up run on; and the writes of the dead land
 * late or never. Limits are small and vary, so that spilling, cleaning, cuts and back-pressure all
 * happen on a few records.
 *
 * <p>{@code -Dapus.seed=N} repeats one seed, and {@code -Dapus.seeds=N} sets how many are run.
 */
public final class Simulation {
  private static final int KEY_GROUPS = 16;
  private static final long FAULTY_MILLIS = 20_000;
  private static final int MOST_CRASHES = 25;
  private static final long PATIENCE_MILLIS = 1_000_000;

  /** By then a node that was woken has stopped. */
  private static final long LAST_ACTS_MILLIS = 2000;

  private static final int MOST_EVENTS_AT_ONCE = 1_000_000;

  /** What one stage has given its ledgers. */
  public record Written(long epochs, long writes, long bytes) {}

  private final World world;
  private final Disk disk = new Disk();
  private long lastNode;
  private @Nullable Cluster cluster;
  private UnaryOperator<Graph> decorator = graph -> graph;
  private final Map<String, Consumer<Received<Object>>> subscribers = new HashMap<>();

  final Conditions conditions;
  final Interceptor interceptor = new Interceptor();
  final FrozenNodes frozen;
  final Rollout rollout = new Rollout();
  final OwnershipAudit ownership = new OwnershipAudit();

  public Simulation(long seed) {
    this(new World(seed));
  }

  private Simulation(World world) {
    this.world = world;
    conditions = new Conditions(world);
    frozen = new FrozenNodes(world);
  }

  /** Runs a test under each of some seeds, and names the one that fails. */
  public static void forSeeds(int count, Consumer<Simulation> test) {
    Long only = Long.getLong("apus.seed");
    LongStream seeds =
        only != null
            ? LongStream.of(only)
            : LongStream.range(0, Integer.getInteger("apus.seeds", count));
    seeds.forEach(
        seed -> {
          try {
            test.accept(new Simulation(seed));
          } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Failed with -Dapus.seed=" + seed + ": " + e, e);
          }
        });
  }

  /** One with no faults but those that the test brings about, and with limits out of reach. */
  public static Simulation calm() {
    Simulation simulation = new Simulation(0).withoutFaults().withDeterminismCheck(0);
    simulation.conditions.putLimitsOutOfReach();
    return simulation;
  }

  /** A calm one whose clock only {@link #advance} moves. */
  public static Simulation stillAt(long epochMillis) {
    Simulation simulation = new Simulation(World.stillAt(epochMillis)).withoutFaults();
    simulation.conditions.putLimitsOutOfReach();
    return simulation;
  }

  /** Encodes and decodes every record on a lane, instead of comparing batches that are resent. */
  public Simulation throughCodecs() {
    interceptor.encodeBatches();
    return this;
  }

  /** For a calm one: what all its lanes together may hold. */
  public Simulation withLaneBudget(long bytes) {
    conditions.setLaneBudget(bytes);
    return this;
  }

  /** Has the next starts be of so many nodes, on a database that is now and then away. */
  public Simulation withNodes(int count) {
    conditions.useCluster(count);
    return this;
  }

  /** Changes each node's graph, once that is connected to the node's logs. */
  public Simulation decorating(UnaryOperator<Graph> change) {
    decorator = change;
    return this;
  }

  /** Has every node subscribe, from now on and in all later starts. */
  public <T> Simulation subscribe(String subscription, Consumer<Received<T>> subscriber) {
    subscribers.put(subscription, Unchecked.cast(subscriber));
    return this;
  }

  /** A log as one of the nodes has it. Its appends fail if that node dies. */
  public Optional<LogHandle> handleOf(String log) {
    return readyNode().map(node -> node.logs.handle(log));
  }

  /** Replaces the nodes by those of another pipeline, while the job runs and faults go on. */
  public void upgrade(Pipeline pipeline) {
    beFaulty();
    rollout.begin(graphOf(pipeline));
    runUntil(() -> !rollout.isUpgrading() && isAccepted());
  }

  /** Rescales the running job, while faults go on. */
  public void rescale(int parallelism) {
    beFaulty();
    CompletableFuture<Void> asked;
    do {
      asked = ask(watcher -> watcher.rescale(parallelism));
    } while (!asked.isDone());
    asked.join();
  }

  /** Asks once for an edit, and returns whether its node lived to hear that it was committed. */
  public <R> boolean set(String step, KeyedSpec<?, R> state, Object key, R value) {
    EditDraft edit = EditDraft.setting(graph().stepNamed(step), state, key, value);
    CompletableFuture<Void> asked = ask(watcher -> watcher.edit(edit, now()));
    return asked.isDone() && !asked.isCompletedExceptionally();
  }

  public LogReader log(String name) {
    return new LogReader(disk, graph().name(), name);
  }

  /** Does something later, whatever becomes of the nodes meanwhile. */
  public void after(long millis, Runnable action) {
    world.at(world.now() + millis, action);
  }

  public Simulation withoutFaults() {
    conditions.stopFaults();
    return this;
  }

  /** By default the seed chooses between none and all of the calls. */
  public Simulation withDeterminismCheck(double share) {
    conditions.checkDeterminism(share);
    return this;
  }

  public Random random() {
    return world.random;
  }

  public long now() {
    return world.now();
  }

  public void setClockBack(long millis) {
    world.setClockBack(millis);
  }

  /** Starts a process with this pipeline, killing any that runs, and waits until it is accepted. */
  public Simulation start(Pipeline pipeline) {
    return start(graphOf(pipeline));
  }

  public Simulation start(Graph graph) {
    beFaulty();
    replaceCluster(graph, Directive.Phase.RUN);
    runUntil(this::isAccepted);
    frozen.wakeAll();
    return this;
  }

  /** Kills the process, and starts the same pipeline again. */
  public void restart() {
    replaceCluster(graph(), cluster().wanted());
  }

  /** Kills the subtasks of one stage, which the coordinator then starts again. */
  public void crash(String stage) {
    cluster().incarnationsOf(stage).forEach(Incarnation::crash);
  }

  /** Keeps what a stage writes from now on from the disk, until {@link #releaseWrites}. */
  public void holdWritesOf(String stage) {
    interceptor.holdWritesOf(stage);
  }

  public void releaseWrites() {
    interceptor.releaseWrites();
  }

  /** From now on loses the messages that match, and only those on purpose. */
  public void drop(Predicate<LaneMessage> which) {
    interceptor.drop(which);
  }

  /**
   * Runs until something holds.
   *
   * @throws ApusException if the job fails first
   */
  public void runUntil(BooleanSupplier condition) {
    long deadline = world.now() + FAULTY_MILLIS + PATIENCE_MILLIS;
    while (!condition.getAsBoolean()) {
      step();
      if (world.now() > deadline) {
        throw new AssertionError("The job stalled, long after the faults had stopped");
      }
    }
  }

  /** Moves the clock from alarm to alarm, and runs until nothing is left to do at the new time. */
  public void advance(long millis) {
    long end = Math.addExact(world.now(), millis);
    world.at(end, () -> {});
    int atOnce = 0;
    while (world.hasEventBy(end)) {
      long before = world.now();
      step();
      atOnce = world.now() == before ? atOnce + 1 : 0;
      if (atOnce > MOST_EVENTS_AT_ONCE) {
        throw new ApusException(
            "The job does not come to rest. Look for a timer that sets another that is already due.");
      }
    }
  }

  /** Has a source look for new records now. */
  public void wakeSource(String source) {
    cluster().members().forEach(node -> node.wakeSource(source));
  }

  /** Stops the process in good order, without a drain. */
  public void close() {
    if (cluster != null) {
      cluster.close();
    }
  }

  public void runFor(long millis) {
    long end = world.now() + millis;
    world.at(end, () -> {});
    runUntil(() -> world.now() >= end);
  }

  /** Runs until the job is over. */
  public Job.Outcome await() {
    runUntil(() -> cluster().latest().outcome().isPresent());
    world.beFaulty(0, 0);
    Job.Outcome outcome = cluster().latest().outcome().orElseThrow();
    if (outcome == Job.Outcome.FINISHED && frozen.wakeAll()) {
      runFor(LAST_ACTS_MILLIS);
    }
    return outcome;
  }

  public Job.Outcome drain() {
    return awaitPhase(Directive.Phase.DRAIN);
  }

  public Job.Outcome catchUp() {
    return awaitPhase(Directive.Phase.CATCH_UP);
  }

  public JobStatus status() {
    return cluster().current().status();
  }

  /** As the coordinator would tell it now. */
  public JobUpdate update() {
    return cluster().current();
  }

  /** Hands a query to a subtask once, if it is running. */
  public void post(String step, int subtask, StateQuery query) {
    cluster()
        .latest()
        .layout()
        .ifPresent(
            layout ->
                cluster()
                    .deliver(
                        new Address(graph().name(), layout.generation(), step, subtask),
                        target -> target.ask(query)));
  }

  /** Every key's state, with keys that must have a proper {@code equals}. */
  public <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    Map<K, R> all = new LinkedHashMap<>();
    entries(step, state).forEach(entry -> all.put(keys.fromBytes(entry.key()), entry.value()));
    return all;
  }

  /** As the other {@code scan}, for a table's rows. */
  public <K, V> Map<K, V> scan(Table<K, V> table) {
    TableRows<K, V> rows = PipelineGraphs.rowsOf(table);
    Map<K, V> all = new LinkedHashMap<>();
    scan(rows.step(), rows.state(), rows.keys())
        .forEach(
            (key, stored) -> rows.derive().apply(key, stored).ifPresent(row -> all.put(key, row)));
    return all;
  }

  /** Every encoded key, with its state. */
  public <R> List<KeyValue<byte[], R>> entries(String step, KeyedSpec<?, R> state) {
    return entries(step, StateView.of(state));
  }

  public <R> List<KeyValue<byte[], R>> entries(String step, StateView state) {
    runUntil(this::isAccepted);
    return new KeyScan(this, step, state).entries();
  }

  public Graph graph() {
    return cluster().graph;
  }

  public JobLayout layout() {
    return cluster().current().layout().orElseThrow();
  }

  /** What a stage has written in all its lives, whether or not the writes landed. */
  public Written written(String stage) {
    return interceptor.written(stage);
  }

  /** What each ledger holds now. */
  public Map<String, List<LedgerRecord>> ledgers() {
    return disk.contents();
  }

  /** Damages a ledger in the one way that checksums cannot show. */
  public void loseTail(String ledger, int records) {
    disk.loseTail(ledger, records);
  }

  /** Gives a record other content, as damage that escaped its checksum would. */
  public void replace(String ledger, long sequence, byte[] payload) {
    disk.replace(ledger, sequence, payload);
  }

  long nextNode() {
    return ++lastNode;
  }

  Graph decorated(Graph connected) {
    return decorator.apply(connected);
  }

  @Nullable Consumer<Received<Object>> subscriberOf(String log) {
    return subscribers.get(log);
  }

  /** As {@link #runUntil}, from inside an event. The job's failure is left to the outer loop. */
  void runWithin(BooleanSupplier condition) {
    long deadline = world.now() + FAULTY_MILLIS + PATIENCE_MILLIS;
    while (!condition.getAsBoolean()) {
      if (world.now() > deadline || (world.isStill() && !world.hasEventBy(world.now()))) {
        throw new AssertionError("A subtask waits for a log for good");
      }
      world.step();
    }
  }

  private Cluster cluster() {
    return requireNonNull(cluster, "No pipeline has been started");
  }

  private static Graph graphOf(Pipeline pipeline) {
    Graph graph = PipelineGraphs.of(pipeline);
    return graph.keyGroups() > 0 ? graph : PipelineGraphs.of(pipeline.keyGroups(KEY_GROUPS));
  }

  private void beFaulty() {
    world.beFaulty(conditions.hasFaults() ? FAULTY_MILLIS : 0, MOST_CRASHES);
  }

  private Optional<SimulatedNode> readyNode() {
    List<SimulatedNode> ready =
        cluster().members().stream().filter(SimulatedNode::isReady).toList();
    return ready.isEmpty()
        ? Optional.empty()
        : Optional.of(ready.get(world.random.nextInt(ready.size())));
  }

  /** Makes a request at one node, and runs until that is settled or the node is gone. */
  public CompletableFuture<Void> ask(Function<JobWatcher, CompletableFuture<Void>> request) {
    runUntil(() -> cluster().members().stream().anyMatch(SimulatedNode::isReady));
    SimulatedNode node = readyNode().orElseThrow();
    CompletableFuture<Void> asked = request.apply(node.watcher);
    runUntil(() -> asked.isDone() || !node.isAlive() || !cluster().members().contains(node));
    return asked;
  }

  private boolean isAccepted() {
    return cluster().latest().layout().isPresent();
  }

  private void replaceCluster(Graph graph, Directive.Phase wanted) {
    if (cluster != null) {
      cluster.halt();
    }
    cluster = new Cluster(this, world, disk, graph, wanted);
    cluster.start(conditions.nodes());
  }

  private void step() {
    world.step();
    if (world.isStill()) {
      cluster().tickIfOverdue();
    }
    cluster()
        .failure()
        .ifPresent(
            failure -> {
              throw failure.toException();
            });
  }

  private Job.Outcome awaitPhase(Directive.Phase phase) {
    cluster().want(phase);
    return await();
  }
}
