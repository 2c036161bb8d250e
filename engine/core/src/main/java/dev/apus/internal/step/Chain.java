package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.commit.Counts;
import dev.apus.internal.graph.Feed;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.internal.graph.StepKind;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.plan.Stage;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Loan;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Boundary;
import dev.apus.internal.state.StateKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one subtask. A unit of work begins, the head is given its calls, and the unit ends:
 * each fused step then takes all that the one before it emitted, a fused sink takes its part, and
 * the rest is routed.
 */
public final class Chain {

  /**
   * Few enough to stay in the nearest cache. A replay depends on this, since it divides the batches
   * of fused steps.
   */
  private static final int ROWS_PER_PASS = 256;

  /** Takes batches, with their lanes counted over the stage's edges and each edge's receivers. */
  public interface Batches {
    void accept(int lane, Content content);
  }

  /** Takes the records of the stage's sink. */
  public interface SinkFeed {
    SinkFeed NONE = (records, causes) -> {};

    void accept(Records records, Causes causes);
  }

  private record Fused(Caller caller, Tap input) {}

  private final Frame frame;
  private final Caller head;
  private final Records input;
  private final String idPrefix;
  private final List<Caller> callers = new ArrayList<>();
  private final List<Fused> fused = new ArrayList<>();
  private final Routes routes;
  private final Lifecycle lifecycle = new Lifecycle(callers);
  private final Map<String, Tap> taps = new LinkedHashMap<>();
  private final List<Loan> loans = new ArrayList<>();
  private final Rejections rejections = new Rejections();
  private final List<LateRecords> unreadLate;
  private final OutputDigest values = new OutputDigest();
  private final SinkFeed sink;
  private @Nullable Tap sinkInput;
  private boolean bypassesSink;
  private long passedOn;
  private int admitted;
  private long admittedBytes;

  /** The watermark of each port of the head, before this unit. */
  private List<Watermark> before = List.of();

  private OptionalLong digestOfValues = OptionalLong.empty();

  /** The records that wait for no lane, and so need not be kept until their unit ends. */
  private final List<Records> unrouted;

  private final boolean takesSlices;

  public Chain(Plan plan, Stage stage, Frame frame, SinkFeed sink) {
    this.frame = frame;
    this.sink = sink;
    frame.holdsOutput =
        (stage.kind() == Stage.Kind.SWIFT || stage.kind() == Stage.Kind.TRANSFORM)
            && !plan.edgesFrom(stage).isEmpty();
    head = new Caller(plan.graph(), stage.head(), frame);
    input = Records.ofBatches(plan.graph().needsInputIds(stage.head()));
    idPrefix = stage.name() + "/" + frame.idScope + plan.generation() + "." + frame.subtask + "/";
    unreadLate = LateRecords.unreadOf(plan.graph(), head.context).toList();
    add(head, port -> port);
    for (Step step : stage.steps().subList(1, stage.steps().size())) {
      Feed feed = step.inputs().get(0).feeds().get(0);
      Tap tap = tap(feed.step(), feed.output());
      if (step.kind() == StepKind.SINK) {
        sinkInput = tap;
        continue;
      }
      Caller caller = new Caller(plan.graph(), step, frame);
      fused.add(new Fused(caller, tap));
      add(caller, port -> tap.headPort());
    }
    routes = new Routes(plan, stage, frame, this::tap);
    unrouted = taps.values().stream().filter(tap -> !routes.take(tap)).map(Tap::records).toList();
    takesSlices =
        stage.kind() == Stage.Kind.SOURCE
            && Stream.concat(
                    Stream.of(tap(stage.name(), Step.MAIN_OUTPUT), sinkInput),
                    fused.stream().map(Fused::input))
                .noneMatch(routes::take);
  }

  public Caller head() {
    return head;
  }

  public Records input() {
    return input;
  }

  public Rejections rejections() {
    return rejections;
  }

  public SubtaskThread thread() {
    return frame.thread;
  }

  public Causes causes() {
    return frame.causes;
  }

  /** What the head has emitted to a port in this unit. */
  public Records emitted(int port) {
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
    head.context.access.digestsValues = !graph.followsDeadLetters(head.context.step);
    Stream.concat(routes.taps(), Stream.ofNullable(sinkInput))
        .filter(tap -> tap.isDigestible(graph))
        .forEach(this::cover);
  }

  /**
   * As {@link #digestValues}, for what the steps that are fused into a source give to its lanes.
   */
  public void digestValuesOfFused(Graph graph) {
    routes
        .taps()
        .filter(
            tap -> !tap.step().name().equals(head.context.step.name()) && tap.isDigestible(graph))
        .forEach(this::cover);
  }

  /** Whether that covers every value that a lane is given, so that the input needs no check. */
  public boolean digestsAllValues() {
    return routes.taps().allMatch(tap -> values.coversFully(tap.records()));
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
            .anyMatch(slot -> !slot.keyed && slot.declaration.kind() != StateKind.BROADCAST);
    boolean isReplayedInOrder =
        context.step.kind().isSwift()
            && (hasLanes()
                || context.step.isJoin()
                || !fused.stream()
                    .allMatch(step -> Handlers.isPure(step.caller.context.handlerOf(0))));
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
    frame.unit = unit;
    frame.clock = clock;
    frame.watermark = watermark;
    head.context.access.now = clock;
    head.context.access.watermark = watermark;
  }

  /** Appends a batch to the head's input. */
  public void feed(Content batch) {
    input.addAll(batch.rows(), admit(batch));
  }

  /** Takes in all of a batch but its values, and returns the cause of its first record. */
  int admit(Content batch) {
    if (batch.loan() != null) {
      loans.add(batch.loan());
    }
    admitted += batch.rows().size();
    admittedBytes += batch.weight();
    return frame.causes.addAll(batch.rows());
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
      Boundary.run(this::passOn);
    }
  }

  /** Whether it is a source in which no lane takes what is read, or what a fused step takes. */
  public boolean takesSlices() {
    return takesSlices;
  }

  /** Runs the fused steps over a slice of a read, and keeps only what is for a lane. */
  public void endSlice() {
    runFused();
    unrouted.forEach(Records::forget);
    input.forget();
    if (!hasLanes()) {
      frame.causes.clear();
    }
  }

  /** Forgets a slice that no step has had. */
  public void dropSlice() {
    unrouted.forEach(records -> records.truncate(0));
    input.truncate(0);
  }

  /** See {@link Routes#holdAtMost}. */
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
    frame.causes.forgetAfterInput();
    return digest;
  }

  /** Forgets the unit's records. */
  public void clear() {
    clearOutput();
    input.clear();
    admitted = 0;
    admittedBytes = 0;
    frame.causes.clear();
    loans.forEach(Loan::repay);
    loans.clear();
  }

  public void open() {
    lifecycle.open();
  }

  public void close() {
    lifecycle.close();
  }

  private long send(List<Watermark> after, Batches out, ObjLongConsumer<String> counter) {
    runFused();
    long digest = routes.send(before, after, out);
    digestOfValues = values.take();
    taps.forEach(
        (name, tap) -> {
          if (tap.records().total() > 0) {
            counter.accept(name, tap.records().total());
          }
        });
    return digest;
  }

  private void passOn() {
    passedOn = emittedByHead();
    runFused();
    values.beforeForgetting();
    unrouted.forEach(Records::forget);
    frame.causes.forgetAfterInput();
  }

  private void clearOutput() {
    taps.values().forEach(tap -> tap.records().clear());
    callers.forEach(Caller::rest);
    passedOn = 0;
  }

  private void runFused() {
    if (!head.context.step.namesOutputsByParent()) {
      nameByPlace();
    }
    long watermarkOfHead = frame.watermark;
    for (Fused step : fused) {
      Records records = step.input.records();
      frame.watermark = before.get(step.input.headPort()).time();
      frame.thread.enter(step.caller.context.step.name());
      step.caller.context.reserveOutput(records.size);
      step.caller.takeAll(0, records, 0, records.size);
    }
    frame.watermark = watermarkOfHead;
    frame.thread.enter(head.context.step.name());
    if (sinkInput != null && sinkInput.records().size > 0 && !bypassesSink) {
      Records forSink = sinkInput.records();
      Boundary.run(() -> sink.accept(forSink, frame.causes));
    }
    for (Caller caller : callers) {
      PortOutput[] outputs = caller.context.outputs;
      rejections.note(outputs[outputs.length - 1].records, frame.clock);
    }
    unreadLate.forEach(LateRecords::note);
  }

  private void nameByPlace() {
    for (PortOutput output : head.context.outputs) {
      String[] ids = output.records.ids;
      for (int i = 0; ids != null && i < output.records.size; i++) {
        ids[i] = idPrefix + frame.unit + "/" + output.port.name() + ":" + output.records.placeOf(i);
      }
    }
  }

  private void add(Caller caller, IntUnaryOperator headPort) {
    callers.add(caller);
    PortOutput[] outputs = caller.context.outputs;
    for (int port = 0; port < outputs.length; port++) {
      taps.put(
          Counts.emittedBy(caller.context.step.name(), outputs[port].port.name()),
          new Tap(caller.context.step, outputs[port], headPort.applyAsInt(port)));
    }
  }

  private void cover(Tap tap) {
    values.cover(tap.records(), tap.output().port.codec(), /* isOrdered= */ hasLanes());
  }

  private Tap tap(String step, String port) {
    return requireNonNull(taps.get(Counts.emittedBy(step, port)));
  }
}
