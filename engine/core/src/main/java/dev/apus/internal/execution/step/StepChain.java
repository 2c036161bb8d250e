package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.StatelessHandlers;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.PooledColumns;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.function.LongFunction;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one subtask. A unit of work begins, the head is given its calls, and the unit ends:
 * each fused step then takes all that the one before it emitted, a fused sink takes its part, and
 * the rest is routed.
 */
public final class StepChain {

  /**
   * Few enough to stay in the nearest cache. A replay depends on this, since it divides the batches
   * of fused steps.
   */
  private static final int ROWS_PER_PASS = 256;

  /** Takes batches, with their lanes counted over the stage's edges and each edge's receivers. */
  public interface Batches {
    void accept(int lane, BatchContent content);
  }

  /** Takes the records of the stage's sink. */
  public interface SinkFeed {
    SinkFeed NONE = (records, causes) -> {};

    void accept(RecordColumns records, RecordMetadata causes);
  }

  private record Fused(StepInvoker invoker, StepOutput input) {}

  private final WorkContext work;
  private final StepInvoker head;
  private final RecordColumns input;
  private final LongFunction<String> idPrefix;
  private final List<StepInvoker> invokers = new ArrayList<>();
  private final List<Fused> fused = new ArrayList<>();
  private final OutputRoutes routes;
  private final Lifecycle lifecycle = new Lifecycle(invokers);
  private final Map<String, StepOutput> outputsByName = new LinkedHashMap<>();
  private final List<PooledColumns> pooledColumns = new ArrayList<>();
  private final RecentDeadLetters rejections = new RecentDeadLetters();
  private final List<LateRecords> unreadLate;
  private final OutputDigest values = new OutputDigest();
  private final SinkFeed sink;
  private @Nullable StepOutput sinkInput;
  private boolean bypassesSink;
  private long passedOn;
  private int admitted;
  private long admittedBytes;

  /** The watermark of each port of the head, before this unit. */
  private List<Watermark> before = List.of();

  private OptionalLong digestOfValues = OptionalLong.empty();

  /** The records that wait for no lane, and so need not be kept until their unit ends. */
  private final List<RecordColumns> unrouted;

  private final boolean takesSlices;

  public StepChain(Plan plan, Stage stage, WorkContext work, SinkFeed sink) {
    this.work = work;
    this.sink = sink;
    if ((stage.kind() == Stage.Kind.SWIFT || stage.kind() == Stage.Kind.TRANSFORM)
        && !plan.edgesFrom(stage).isEmpty()) {
      work.holdOutput();
    }
    head = new StepInvoker(plan.graph(), stage.head(), work);
    input = RecordColumns.ofBatches(plan.graph().needsInputIds(stage.head()));
    idPrefix =
        clock ->
            stage.name()
                + "/"
                + work.idScope.apply(clock)
                + plan.generation()
                + "."
                + work.subtask
                + "/";
    unreadLate = LateRecords.unreadOf(plan.graph(), head.context).toList();
    add(head, port -> port);
    for (Step step : stage.steps().subList(1, stage.steps().size())) {
      StreamRef feed = step.inputs().get(0).feeds().get(0);
      StepOutput output = output(feed.step(), feed.output());
      if (step.kind() == StepKind.SINK) {
        sinkInput = output;
        continue;
      }
      StepInvoker invoker = new StepInvoker(plan.graph(), step, work);
      fused.add(new Fused(invoker, output));
      add(invoker, port -> output.headPort());
    }
    routes = new OutputRoutes(plan, stage, work, this::output);
    unrouted =
        outputsByName.values().stream()
            .filter(output -> !routes.take(output))
            .map(StepOutput::records)
            .toList();
    takesSlices =
        stage.kind() == Stage.Kind.SOURCE
            && Stream.concat(
                    Stream.of(output(stage.name(), Step.MAIN_OUTPUT), sinkInput),
                    fused.stream().map(Fused::input))
                .noneMatch(routes::take);
  }

  public StepInvoker head() {
    return head;
  }

  public RecordColumns input() {
    return input;
  }

  public RecentDeadLetters rejections() {
    return rejections;
  }

  public SubtaskThread thread() {
    return work.thread;
  }

  public RecordMetadata causes() {
    return work.causes;
  }

  /** What the head has emitted to a port in this unit. */
  public RecordColumns emitted(int port) {
    return head.context.outputs[port].records;
  }

  /** How many records the head has emitted in this unit, to all its ports. */
  public long emittedByHead() {
    long count = 0;
    for (PortOutput output : head.context.outputs) {
      count += output.records.total();
    }
    return count;
  }

  /** Has what leaves this subtask, and what it writes to state, digested by value from now on. */
  public void digestValues(Graph graph) {
    if (!graph.followsDeadLetters(head.context.step)) {
      head.context.access.digestValues();
    }
    // A replay gives the sink nothing, so the digest of its records only checks users' code.
    boolean checksSink = !invokers.stream().allMatch(invoker -> invoker.context.isOwnCode);
    Stream.concat(routes.outputs(), Stream.ofNullable(checksSink ? sinkInput : null))
        .filter(output -> output.isDigestible(graph))
        .forEach(this::cover);
  }

  /**
   * As {@link #digestValues}, for what the steps that are fused into a source give to its lanes.
   */
  public void digestValuesOfFused(Graph graph) {
    routes
        .outputs()
        .filter(
            output ->
                !output.step().name().equals(head.context.step.name())
                    && output.isDigestible(graph))
        .forEach(this::cover);
  }

  /** Whether that covers every value that a lane is given, so that the input needs no check. */
  public boolean digestsAllValues() {
    return routes.outputs().allMatch(output -> values.coversFully(output.records()));
  }

  /** That of the unit that has last ended, unless one of its outputs cannot be stored. */
  public OptionalLong digestOfValues() {
    return digestOfValues;
  }

  public boolean hasLanes() {
    return !routes.isEmpty();
  }

  /**
   * Whether it leaves no trace in which order a turn takes its keys. A Transform is never replayed.
   * The replay of a Swift step without lanes only has to come to the same state and digest.
   */
  boolean ignoresOrderOfKeys() {
    StepContext context = head.context;
    boolean sharesState =
        context.access.slots().stream()
            .anyMatch(slot -> !slot.keyed && slot.descriptor.kind() != StateKind.BROADCAST);
    boolean isReplayedInOrder =
        context.step.kind().isSwift()
            && (hasLanes()
                || context.step.fansOut()
                || !fused.stream()
                    .allMatch(step -> StatelessHandlers.isPure(step.invoker.context.handlerOf(0))));
    return !sharesState && !isReplayedInOrder && !context.takesBatches();
  }

  /** Begins a unit of a head whose ports all have its own watermark. */
  public void begin(long unit, long clock, Watermark watermark) {
    begin(
        unit, clock, watermark.time(), Collections.nCopies(head.context.outputs.length, watermark));
  }

  public void begin(long unit, long clock, long watermark, List<Watermark> ports) {
    before = ports;
    bypassesSink = false;
    work.begin(unit, clock, watermark);
    head.context.access.setClock(clock);
    head.context.access.setWatermark(watermark);
  }

  /** Appends a batch to the head's input. */
  public void feed(BatchContent batch) {
    input.addAll(batch.rows(), admit(batch));
  }

  /** Takes in all of a batch but its values, and returns the cause of its first record. */
  int admit(BatchContent batch) {
    if (batch.pooled() != null) {
      pooledColumns.add(batch.pooled());
    }
    admitted += batch.rows().size();
    admittedBytes += batch.weight();
    return work.causes.addAll(batch.rows());
  }

  /** How many records the unit's batches have brought. */
  public int admitted() {
    return admitted;
  }

  /** About how much heap those take. */
  public long admittedBytes() {
    return admittedBytes;
  }

  /** Says that the unit is a repeat of one whose records the sink has committed. */
  public void bypassSink() {
    bypassesSink = true;
  }

  /**
   * Deals with what the head has emitted so far, while it is in the cache. Batches are cut from a
   * whole unit, so only a stage without lanes can let go of it. No call may be under way.
   */
  public void passOnIfDue() {
    if (hasLanes()) {
      values.catchUp();
      head.context.reserveOutput(ROWS_PER_PASS);
    } else if (emittedByHead() >= passedOn + ROWS_PER_PASS) {
      NoInline.run(this::passOn);
    }
  }

  /** Whether it is a source in which no lane takes what is read, or what a fused step takes. */
  public boolean takesSlices() {
    return takesSlices;
  }

  /** Runs the fused steps over a slice of a read, and keeps only what is for a lane. */
  public void endSlice() {
    runFused(/* emptiesReducers= */ false);
    unrouted.forEach(RecordColumns::forget);
    input.forget();
    if (!hasLanes()) {
      work.causes.clear();
    }
  }

  /** Forgets a slice that no step has had. */
  public void dropSlice() {
    unrouted.forEach(records -> records.truncate(0));
    input.truncate(0);
  }

  /** How many records its steps hold, to emit when the unit ends. */
  public int rowsInReducers() {
    return invokers.stream()
        .mapToInt(each -> each.reduction == null ? 0 : each.reduction.rows())
        .sum();
  }

  /** See {@link OutputRoutes#holdAtMost}. */
  public boolean holdsAtMost(int rows, long bytes) {
    return routes.holdAtMost(rows, bytes);
  }

  /**
   * Ends the unit.
   *
   * @param after the watermark of each port of the head
   * @param counter takes the number of records of each output
   * @return a hash of the counts and keys of the batches, to check a replay by
   */
  public long end(List<Watermark> after, Batches out, ObjLongConsumer<String> counter) {
    long digest = send(after, out, counter);
    clear();
    return digest;
  }

  /** As {@link #end}, but the rest of the input is for the next unit, and so no watermark moves. */
  public long pause(Batches out, ObjLongConsumer<String> counter) {
    long digest = send(before, out, counter);
    clearOutput();
    work.causes.forgetAfterInput();
    return digest;
  }

  /** Forgets the unit's records. */
  public void clear() {
    clearOutput();
    input.clear();
    admitted = 0;
    admittedBytes = 0;
    work.causes.clear();
    pooledColumns.forEach(PooledColumns::giveBack);
    pooledColumns.clear();
  }

  public void open() {
    lifecycle.open();
  }

  public void close() {
    lifecycle.close();
  }

  private long send(List<Watermark> after, Batches out, ObjLongConsumer<String> counter) {
    runFused(/* emptiesReducers= */ true);
    long digest = routes.send(before, after, out);
    digestOfValues = values.take();
    outputsByName.forEach(
        (name, output) -> {
          if (output.records().total() > 0) {
            counter.accept(name, output.records().total());
          }
        });
    return digest;
  }

  private void passOn() {
    passedOn = emittedByHead();
    runFused(/* emptiesReducers= */ true);
    values.beforeForgetting();
    unrouted.forEach(RecordColumns::forget);
    work.causes.forgetAfterInput();
  }

  private void clearOutput() {
    outputsByName.values().forEach(output -> output.records().clear());
    invokers.forEach(StepInvoker::rest);
    passedOn = 0;
  }

  private void runFused(boolean emptiesReducers) {
    if (emptiesReducers && head.reduction != null) {
      head.reduction.emitAll();
    }
    if (!head.context.step.namesOutputsByParent()) {
      nameByPlace();
    }
    long watermarkOfHead = work.watermark;
    for (Fused step : fused) {
      RecordColumns records = step.input.records();
      work.setWatermark(before.get(step.input.headPort()).time());
      work.thread.enter(step.invoker.context.step.name());
      step.invoker.context.reserveOutput(records.size);
      step.invoker.takeAll(0, records, 0, records.size);
      if (emptiesReducers && step.invoker.reduction != null) {
        step.invoker.reduction.emitAll();
      }
    }
    work.setWatermark(watermarkOfHead);
    work.thread.enter(head.context.step.name());
    if (sinkInput != null && sinkInput.records().size > 0 && !bypassesSink) {
      RecordColumns forSink = sinkInput.records();
      NoInline.run(() -> sink.accept(forSink, work.causes));
    }
    for (StepInvoker invoker : invokers) {
      PortOutput[] outputs = invoker.context.outputs;
      rejections.note(outputs[outputs.length - 1].records, work.clock);
    }
    unreadLate.forEach(LateRecords::note);
  }

  private void nameByPlace() {
    for (PortOutput output : head.context.outputs) {
      String[] ids = output.records.ids;
      String prefix = ids == null ? "" : idPrefix.apply(work.clock);
      for (int i = 0; ids != null && i < output.records.size; i++) {
        ids[i] = prefix + work.unit + "/" + output.port.name() + ":" + output.records.placeOf(i);
      }
    }
  }

  private void add(StepInvoker invoker, IntUnaryOperator headPort) {
    invokers.add(invoker);
    PortOutput[] outputs = invoker.context.outputs;
    for (int port = 0; port < outputs.length; port++) {
      outputsByName.put(
          Counts.emittedBy(invoker.context.step.name(), outputs[port].port.name()),
          new StepOutput(invoker.context.step, outputs[port], headPort.applyAsInt(port)));
    }
  }

  private void cover(StepOutput output) {
    values.cover(output.records(), output.output().port.codec(), /* isOrdered= */ hasLanes());
  }

  private StepOutput output(String step, String port) {
    return requireNonNull(outputsByName.get(Counts.emittedBy(step, port)));
  }
}
