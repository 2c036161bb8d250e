package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Graphs;
import dev.apus.internal.job.Layout;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.state.Erased;
import dev.apus.internal.state.Specs;
import dev.apus.internal.step.KeyEntities;
import dev.apus.internal.store.Budget;
import dev.apus.internal.store.Cursor;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Limits;
import dev.apus.internal.subtask.Query;
import dev.apus.state.KeyedSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs pipelines on the production protocol classes with no actors, under a clock, a network and a
 * disk that one seed controls. Each start is followed by a while of faults: messages are lost,
 * repeated and reordered; subtasks, the coordinator and the whole process crash; subtasks that were
 * given up go on as zombies; and their writes land late or never. Limits are small and vary, so
 * that spilling, cleaning, cuts and back-pressure all happen on a few records.
 *
 * <p>{@code -Dapus.seed=N} repeats one seed, and {@code -Dapus.seeds=N} sets how many are run.
 */
public final class Simulation {
  private static final int KEY_GROUPS = 16;
  private static final long FAULTY_MILLIS = 20_000;
  private static final int MOST_CRASHES = 25;
  private static final long PATIENCE_MILLIS = 1_000_000;
  private static final int MOST_EVENTS_AT_ONCE = 1_000_000;

  /** What one stage has given its ledgers. */
  public record Written(long epochs, long writes, long bytes) {}

  Directive.Phase wish = Directive.Phase.RUN;

  private final World world;
  private final Disk disk;
  private final SimulatedLimits limits;
  private final BatchAudit audit = new BatchAudit();
  private final Map<String, Written> written = new HashMap<>();
  private Predicate<LaneMessage> dropped = message -> false;
  private boolean faults = true;
  private boolean roomy;
  private Budget roomyLanes = new Budget(1 << 30);
  private boolean throughCodecs;
  private @Nullable Double checkedShare;
  private @Nullable Application application;

  public Simulation(long seed) {
    this(new World(seed));
  }

  private Simulation(World world) {
    this.world = world;
    disk = new Disk(world);
    limits = new SimulatedLimits(world);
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
    simulation.roomy = true;
    return simulation;
  }

  /** A calm one whose clock only {@link #advance} moves. */
  public static Simulation stillAt(long epochMillis) {
    Simulation simulation = new Simulation(World.stillAt(epochMillis)).withoutFaults();
    simulation.roomy = true;
    return simulation;
  }

  /** Encodes and decodes every record on a lane, instead of comparing batches that are resent. */
  public Simulation throughCodecs() {
    throughCodecs = true;
    return this;
  }

  /** For a calm one: what all its lanes together may hold. */
  public Simulation withLaneBudget(long bytes) {
    roomyLanes = new Budget(bytes);
    return this;
  }

  public Simulation withoutFaults() {
    faults = false;
    world.beFaulty(0, 0);
    return this;
  }

  /** By default the seed chooses between none and all of the calls. */
  public Simulation withDeterminismCheck(double share) {
    checkedShare = share;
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
    Graph graph = Graphs.of(pipeline);
    return start(graph.keyGroups() > 0 ? graph : Graphs.of(pipeline.keyGroups(KEY_GROUPS)));
  }

  public Simulation start(Graph graph) {
    if (application != null) {
      application.halt();
    }
    wish = Directive.Phase.RUN;
    world.beFaulty(faults ? FAULTY_MILLIS : 0, MOST_CRASHES);
    application = new Application(this, world, disk, graph);
    runUntil(() -> application().isAccepted());
    return this;
  }

  /** Kills the process, and starts the same pipeline again. */
  public void restart() {
    application().halt();
    application = new Application(this, world, disk, application().graph);
  }

  /** Kills the subtasks of one stage, which the coordinator then starts again. */
  public void crash(String stage) {
    application().crash(stage);
  }

  /** Keeps what a stage writes from now on from the disk, until {@link #releaseWrites}. */
  public void holdWritesOf(String stage) {
    disk.hold(stage);
  }

  public void releaseWrites() {
    disk.release();
  }

  /** From now on loses the messages that match, and only those on purpose. */
  public void drop(Predicate<LaneMessage> which) {
    dropped = which;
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
  public void nudge(String source) {
    application().nudge(source);
  }

  /** Stops the process in good order, without a drain. */
  public void close() {
    if (application != null) {
      application.close();
    }
  }

  public void runFor(long millis) {
    long end = world.now() + millis;
    world.at(end, () -> {});
    runUntil(() -> world.now() >= end);
  }

  /** Runs until the job is over. */
  public Job.Outcome await() {
    runUntil(() -> application().outcome().isPresent());
    world.beFaulty(0, 0);
    return application().outcome().orElseThrow();
  }

  public Job.Outcome drain() {
    return awaitWishing(Directive.Phase.DRAIN);
  }

  public Job.Outcome catchUp() {
    return awaitWishing(Directive.Phase.CATCH_UP);
  }

  public JobStatus status() {
    return application().bulletin().status();
  }

  /** Hands a query to a subtask once, if it is running. */
  public void post(String step, int subtask, Query query) {
    application()
        .bulletin()
        .layout()
        .ifPresent(
            layout ->
                application()
                    .deliver(
                        new Address(application().graph.name(), layout.generation(), step, subtask),
                        target -> target.ask(query)));
  }

  /** Every key's state, with keys that must have a proper {@code equals}. */
  public <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    Map<K, R> all = new LinkedHashMap<>();
    entries(step, state).forEach(entry -> all.put(keys.fromBytes(entry.key()), entry.value()));
    return all;
  }

  /** Every encoded key, with its state. */
  public <R> List<KeyValue<byte[], R>> entries(String step, KeyedSpec<?, R> state) {
    runUntil(() -> application().isAccepted());
    Layout layout = layout();
    List<KeyValue<byte[], R>> all = new ArrayList<>();
    for (int subtask = 0; subtask < layout.step(step).orElseThrow().parallelism(); subtask++) {
      Optional<Cursor> cursor = Optional.of(Cursor.START);
      while (cursor.isPresent()) {
        Query.Page page =
            ask(
                step,
                subtask,
                new Query.OfKeysAfter(Specs.of(state), cursor.get(), new CompletableFuture<>()));
        page.entries()
            .forEach(entry -> all.add(new KeyValue<>(entry.key(), Erased.<R>cast(entry.value()))));
        cursor = page.next();
      }
    }
    return all;
  }

  public Graph graph() {
    return application().graph;
  }

  public Layout layout() {
    return application().bulletin().layout().orElseThrow();
  }

  /** What a stage has written in all its lives, whether or not the writes landed. */
  public Written written(String stage) {
    return written.getOrDefault(stage, new Written(0, 0, 0));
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

  Limits limits() {
    double checked = checkedShare != null ? checkedShare : world.pick(0.0, 0.0, 1.0);
    return roomy ? limits.roomy(roomyLanes, checked) : limits.tight(checked);
  }

  /** A calm one always has room, like an engine with few keys, and starts none. */
  KeyEntities newEntities() {
    return roomy
        ? new Entities(1, () -> false)
        : new Entities(world.pick(0, 1, 1, 2, 1000), () -> world.chance(0.7));
  }

  boolean isDropped(LaneMessage message) {
    return dropped.test(message);
  }

  /** What the receiver of a batch is given. */
  LaneMessage.Batch carry(LaneMessage.Batch batch, Plan plan) {
    if (throughCodecs) {
      return Wire.carry(batch, plan);
    }
    // Batches may differ where the user has accepted that.
    if (plan.graph().lossAccepted().isEmpty()) {
      audit.observe(batch);
    }
    return batch;
  }

  void noteWrite(Address address, byte[] payload) {
    Written old = written(address.computation());
    long epochs = Commit.fromBytes(payload).log().isPresent() ? 1 : 0;
    written.put(
        address.computation(),
        new Written(old.epochs + epochs, old.writes + 1, old.bytes + payload.length));
  }

  private Application application() {
    return requireNonNull(application, "No pipeline has been started");
  }

  private void step() {
    world.step();
    application()
        .failure()
        .ifPresent(
            failure -> {
              throw failure.toException();
            });
  }

  private Job.Outcome awaitWishing(Directive.Phase phase) {
    wish = phase;
    application().repeatWish();
    return await();
  }

  private Query.Page ask(String step, int subtask, Query query) {
    while (!query.answer().isDone()) {
      post(step, subtask, query);
      long retryAt = world.now() + 200;
      world.at(retryAt, () -> {});
      runUntil(() -> query.answer().isDone() || world.now() >= retryAt);
    }
    return query.answer().join();
  }
}
