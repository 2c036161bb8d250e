package dev.apus.internal.model.builder;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Names;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.PartitionState;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.sharding.Rows;
import dev.apus.time.Watermarks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step while the user is putting it together. */
public final class StepBuilder {
  private static final int DEFAULT_RETRIES = 2;

  /** Batches must be the same on replay, so this can follow no setting. */
  private static final int SMALL_BATCH_ROWS = 64;

  final String name;
  final StepKind kind;
  private final GraphBuilder graph;
  private final List<StepInput> inputs = new ArrayList<>();
  private final Map<String, Outlet<?>> outlets = new LinkedHashMap<>();
  private Consumer<Wiring<Object>> code = wiring -> {};
  private @Nullable Codec<Object> keys;
  private @Nullable SourceSpec reading;
  private @Nullable Sink<Object, Object> sink;
  private int parallelism;
  private int retries = DEFAULT_RETRIES;
  private int version = 1;
  private boolean passthrough;
  private boolean mayMerge;
  private StepRole role = StepRole.USER;
  private boolean followsTable;
  boolean dropsEventTime;
  private int batchRows = Rows.MAX;
  private boolean deadLettersAreRead;
  private boolean dropsRejected;
  private boolean alwaysOrdered;

  StepBuilder(GraphBuilder graph, String name, StepKind kind) {
    this.graph = graph;
    this.name = name;
    this.kind = kind;
  }

  public String name() {
    return name;
  }

  @SuppressWarnings("ReferenceEquality") // Pipelines with one name are still two pipelines.
  public void input(String inlet, Codec<?> codec, List<StreamRef> feeds) {
    if (feeds.stream().anyMatch(feed -> feed.graph() != graph)) {
      throw illegal("is fed by a stream of another pipeline. Build both on one Pipeline.");
    }
    if (inputs.stream().anyMatch(input -> input.name().equals(inlet))) {
      throw illegal("has two inputs named '" + inlet + "'. Rename one, or make a union of them.");
    }
    inputs.add(new StepInput(Names.checked("input", inlet), Codecs.erased(codec), feeds, false));
  }

  public List<StreamRef> output(Outlet<?> outlet) {
    outlets.merge(outlet.name(), outlet, (first, second) -> StepRules.merged(this, first, second));
    return List.of(new StreamRef(graph, name, outlet.name(), Routing.FORWARD));
  }

  /** Changes an output's options. */
  public void redeclare(Outlet<?> outlet) {
    if (passthrough && outlet.idSuffix().isPresent()) {
      throw illegal("is a passthrough, whose records keep their order. Remove the id option.");
    }
    outlets.put(outlet.name(), outlet);
  }

  public List<StreamRef> deadLetters() {
    deadLettersAreRead = true;
    return List.of(new StreamRef(graph, name, Step.DEAD_LETTERS, Routing.FORWARD));
  }

  public <K> void code(Consumer<Wiring<K>> code) {
    this.code = Unchecked.cast(code);
  }

  public void keys(@Nullable Codec<?> keys) {
    this.keys = keys == null ? null : Codecs.erased(keys);
  }

  public void source(Source<?, ?> source) {
    reading = new SourceSpec(Unchecked.cast(source), null, Double.POSITIVE_INFINITY, false);
    parallelism = source.isSequential() ? 1 : parallelism;
    input(Step.MAIN_INPUT, source.codec(), List.of());
  }

  public void watermarks(Watermarks<?> watermarks) {
    SourceSpec old = requireNonNull(reading);
    if (watermarks.waitsForEnd() && !old.source().isBounded()) {
      throw illegal(
          "does not end, so with records in any order no window would ever close. Give its greatest delay with Watermarks.of.");
    }
    reading = new SourceSpec(old.source(), Unchecked.cast(watermarks), old.rate(), old.verbatim());
  }

  public void rate(double recordsPerSecond) {
    if (!(recordsPerSecond > 0)) {
      throw illegal("has a rate of " + recordsPerSecond + ". Give more than 0 records a second.");
    }
    SourceSpec old = requireNonNull(reading);
    reading = new SourceSpec(old.source(), old.watermarks(), recordsPerSecond, old.verbatim());
  }

  public void dropRejected() {
    dropsRejected = true;
  }

  public void verbatim() {
    SourceSpec old = requireNonNull(reading);
    reading = new SourceSpec(old.source(), old.watermarks(), old.rate(), true);
  }

  public void sink(Sink<?, ?> sink) {
    this.sink = Unchecked.cast(sink);
  }

  public void parallelism(int subtasks) {
    if (subtasks > 1 && reading != null && reading.source().isSequential()) {
      throw illegal(
          "reads its partitions in order, which takes one subtask. Remove its parallelism.");
    }
    parallelism = GraphBuilder.checkedParallelism("step '" + name + "'", subtasks);
  }

  public void retries(int retries) {
    if (retries < 0) {
      throw illegal("has " + retries + " retries. Give 0 or more.");
    }
    this.retries = retries;
  }

  public void version(int version) {
    if (!kind.isSwift()) {
      throw illegal("is a Transform, whose code may change freely. Remove its version.");
    }
    this.version = version;
  }

  public void passthrough() {
    passthrough = true;
  }

  public void allowMerging() {
    mayMerge = true;
  }

  /** A turn has at least one batch, and nothing is committed until it ends. */
  public void takesSmallBatches() {
    batchRows = SMALL_BATCH_ROWS;
  }

  public void role(StepRole role) {
    this.role = role;
  }

  /** For a step whose outputs' times would depend on the order in which its input arrives. */
  public void dropEventTime() {
    dropsEventTime = true;
  }

  public void followTable() {
    followsTable = true;
  }

  /** Each such output has its parents among the records, so a timer cannot cause one. */
  boolean namesOutputsByParent() {
    return kind.isSwift() && !role.emitsFromTimers();
  }

  boolean hasWatermarks() {
    return reading != null && reading.watermarks() != null;
  }

  Stream<StreamRef> feeds() {
    return inputs.stream().flatMap(input -> input.feeds().stream());
  }

  /** Builds the step after those that feed it, adding to them any step that it needs before it. */
  Step build(Map<String, Step> built) {
    List<StepInput> resolved = inputs.stream().map(input -> resolve(input, built)).toList();
    StepRules.checkInputs(this, keys, resolved);
    Step.Options options =
        new Step.Options(
            parallelism,
            retries,
            version,
            passthrough,
            mayMerge,
            role,
            followsTable,
            batchRows,
            deadLettersAreRead,
            dropsRejected);
    if (sink != null) {
      return new Step(
          name,
          kind,
          options,
          null,
          resolved,
          List.of(),
          List.of(),
          true,
          sink.readsIds(),
          code,
          null,
          sink);
    }
    DryRunWiring dryRun = new DryRunWiring(this, keys != null, resolved, outlets);
    code.accept(dryRun);
    List<OutputPort> ports = StepRules.ports(this, resolved, dryRun, hasWatermarks());
    StepRules.checkCode(this, resolved, dryRun);
    List<StateDescriptor> states =
        reading == null ? dryRun.states() : PartitionState.descriptors(reading.source());
    boolean ordered = alwaysOrdered || dryRun.dependsOnOrder();
    return new Step(
        name,
        kind,
        options,
        keys,
        resolved,
        ports,
        states,
        ordered,
        dryRun.readsIds,
        code,
        reading,
        null);
  }

  private StepInput resolve(StepInput input, Map<String, Step> built) {
    List<StreamRef> feeds = input.isBroadcast() ? throughOneOrigin(input, built) : input.feeds();
    boolean timed =
        !feeds.isEmpty()
            && feeds.stream()
                .allMatch(
                    feed -> {
                      Step from = requireNonNull(built.get(feed.step()));
                      return from.ports().get(from.portIndex(feed.output())).timed();
                    });
    return new StepInput(input.name(), input.codec(), feeds, timed);
  }

  /** Every subtask must see a broadcast in one order, so a single ledger has to record it. */
  private List<StreamRef> throughOneOrigin(StepInput input, Map<String, Step> built) {
    Step first = requireNonNull(built.get(input.feeds().get(0).step()));
    if (input.feeds().size() == 1 && first.options().parallelism() == 1 && !first.isStateless()) {
      return input.feeds();
    }
    StepBuilder origin = new StepBuilder(graph, name + "~" + input.name(), StepKind.SWIFT_MAP);
    Outlet<Object> out = Outlet.of(Step.MAIN_OUTPUT, input.codec());
    origin.input(
        Step.MAIN_INPUT,
        input.codec(),
        input.feeds().stream().map(feed -> feed.routed(Routing.REBALANCE)).toList());
    origin.code = wiring -> wiring.on(Inlet.named(Step.MAIN_INPUT), wiring.output(out)::emit);
    origin.parallelism = 1;
    origin.passthrough = true;
    origin.alwaysOrdered = true;
    StreamRef feed = origin.output(out).get(0);
    built.put(origin.name, origin.build(built));
    return List.of(feed.routed(Routing.BROADCAST));
  }

  ApusException illegal(String problem) {
    return new ApusException("Step '" + name + "' " + problem);
  }
}
