package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.UnavailableException;
import dev.apus.function.Action;
import dev.apus.internal.commit.Counts;
import dev.apus.internal.graph.Feed;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.internal.graph.StepKind;
import dev.apus.internal.plan.Edge;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.plan.Stage;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.sharding.Loan;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.StateAccess;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The steps of one subtask. A unit of work begins, the head is given its calls, and the unit ends:
 * each fused step then takes all that the one before it emitted, a fused sink takes its part, and
 * the rest is routed.
 */
public final class Chain {
  private static final Logger LOG = LoggerFactory.getLogger(Chain.class);

  /**
   * Few enough to stay in the nearest cache. A replay depends on this, since it divides the batches
   * of fused steps and the digest.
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

  /** A step's records, and the head's port whose watermark they follow. */
  private record Tap(Step step, PortOutput output, int headPort) {
    Records records() {
      return output.records;
    }
  }

  private record Fused(Caller caller, Tap input) {}

  private record Route(Router router, Tap tap) {}

  private final Frame frame;
  private final Caller head;
  private final Records input;
  private final String idPrefix;
  private final List<Caller> callers = new ArrayList<>();
  private final List<Fused> fused = new ArrayList<>();
  private final List<Route> routes = new ArrayList<>();
  private final Map<String, Tap> taps = new LinkedHashMap<>();
  private final List<Loan> loans = new ArrayList<>();
  private final Rejections rejections = new Rejections();
  private final List<LateRecords> unreadLate;
  private final OutputDigest values = new OutputDigest();
  private final SinkFeed sink;
  private @Nullable Tap sinkInput;
  private boolean bypassesSink;
  private long passedOn;

  /** The watermark of each port of the head, before this unit. */
  private List<Watermark> before = List.of();

  private OptionalLong digestOfValues = OptionalLong.empty();
  private int opened;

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
      add(caller, port -> tap.headPort);
    }
    int lane = 0;
    for (Edge edge : plan.edgesFrom(stage)) {
      Router router = new Router(plan, edge, frame, lane);
      routes.add(
          new Route(router, tap(edge.step().name(), edge.step().ports().get(edge.port()).name())));
      lane += router.lanes();
    }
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

  /**
   * Has what leaves this subtask, and what it writes to state, digested by value from now on. That
   * leaves out all that comes of dead letters, whose wording may differ when they are made again.
   */
  public void digestValues(Graph graph) {
    head.context.access.digestsValues = !graph.followsDeadLetters(head.context.step);
    Stream.concat(routes.stream().map(Route::tap), Stream.ofNullable(sinkInput))
        .filter(tap -> !graph.followsDeadLetters(tap.step))
        .filter(tap -> !tap.output.port.name().equals(Step.DEAD_LETTERS))
        .forEach(tap -> values.cover(tap.records(), tap.output.port.codec()));
  }

  /** That of the unit that has last ended, unless one of its outputs cannot be stored. */
  public OptionalLong digestOfValues() {
    return digestOfValues;
  }

  public boolean hasLanes() {
    return !routes.isEmpty();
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
    input.addAll(batch.rows(), frame.causes.addAll(batch.rows()));
    if (batch.loan() != null) {
      loans.add(batch.loan());
    }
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
    } else if (emittedByHead() >= passedOn + ROWS_PER_PASS) {
      passedOn = emittedByHead();
      runFused();
      values.beforeForgetting();
      taps.values().forEach(tap -> tap.records().forget());
      frame.causes.forgetAfterInput();
    }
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
    frame.causes.clear();
    loans.forEach(Loan::repay);
    loans.clear();
  }

  public void open() {
    for (Caller caller : callers) {
      try {
        perform(caller.context, caller.context.openActions, "open");
      } catch (UnavailableException outage) {
        new OutageWait(caller.context).delayRestart(outage);
        throw outage;
      }
      opened++;
    }
  }

  /** Closes the steps that were opened, whatever happens to each. */
  public void close() {
    for (Caller caller : callers.subList(0, opened)) {
      for (Action action : caller.context.closeActions) {
        try {
          perform(caller.context, List.of(action), "close");
        } catch (RuntimeException e) {
          LOG.warn("{}", e.getMessage());
        }
      }
    }
    opened = 0;
  }

  private static void perform(StepContext context, List<Action> actions, String verb) {
    context.access.operator();
    context.access.rollBack();
    context.access.current = null;
    context.access.mode = StateAccess.Mode.READ;
    context.trigger = 0;
    try {
      for (Action action : actions) {
        action.run();
        context.frame.thread.afterCall();
      }
    } catch (Exception e) {
      throw Setback.of("Step '" + context.step.name() + "' could not " + verb, e);
    } finally {
      context.frame.thread.afterCall();
      // Clearing what is empty is no write, but it has a part in the digest.
      context.access.rollBack();
      context.access.mode = StateAccess.Mode.CLOSED;
    }
  }

  private long send(List<Watermark> after, Batches out, ObjLongConsumer<String> counter) {
    runFused();
    long digest = 0;
    for (Route route : routes) {
      int port = route.tap.headPort;
      digest =
          Keys.hash(digest)
              + route.router.route(route.tap.records(), before.get(port), after.get(port), out);
    }
    digestOfValues = values.take();
    taps.forEach(
        (name, tap) -> {
          if (tap.records().total() > 0) {
            counter.accept(name, tap.records().total());
          }
        });
    return digest;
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
      frame.watermark = before.get(step.input.headPort).time();
      frame.thread.enter(step.caller.context.step.name());
      step.caller.takeAll(0, records, 0, records.size);
    }
    frame.watermark = watermarkOfHead;
    frame.thread.enter(head.context.step.name());
    if (sinkInput != null && sinkInput.records().size > 0 && !bypassesSink) {
      sink.accept(sinkInput.records(), frame.causes);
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

  private Tap tap(String step, String port) {
    return requireNonNull(taps.get(Counts.emittedBy(step, port)));
  }
}
