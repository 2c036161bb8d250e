package dev.apus.internal.sql.assembly;

import dev.apus.Computation;
import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SwiftMap;
import dev.apus.codec.Codec;
import dev.apus.function.Context;
import dev.apus.function.Dependency;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.ConstantSource;
import dev.apus.internal.model.graph.Reducing;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.sql.code.Linker;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.code.UserFunction;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.operator.OperatorContext;
import dev.apus.internal.sql.operator.PartialAggregateOperator;
import dev.apus.internal.sql.operator.PartialTopOperator;
import dev.apus.internal.sql.operator.RowCollector;
import dev.apus.internal.sql.operator.StandingErrors;
import dev.apus.internal.sql.operator.StepKeys;
import dev.apus.internal.sql.physical.Explanation;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.PlanStep;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.QueryPlan;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds one query's steps to a pipeline. */
public final class Assembly {
  private static final Outlet<KeyValue<String, Long>> ERRORS =
      Outlet.of("errors", KeyValue.codec(Codec.STRING, Codec.LONG));
  private static final List<String> LATE = List.of("late.first", "late.second");

  /** An output of a step. It gives tuples, unless it has a maker. */
  private record Exit(Feed.Port port, Outlet<Object> outlet, @Nullable RecordMaker maker) {}

  final Pipeline pipeline;
  final String query;
  final QueryPlan plan;
  private final Scans scans;
  private final Linker linker;
  private final List<Computation<?>> steps = new ArrayList<>();
  private final List<Exit> exits = new ArrayList<>();
  private final List<DataStream<KeyValue<String, Long>>> errors = new ArrayList<>();

  public Assembly(
      Pipeline pipeline,
      String query,
      QueryPlan plan,
      Map<String, TableInput> tables,
      Function<String, UserFunction> functions) {
    this.pipeline = pipeline;
    this.query = query;
    this.plan = plan;
    scans = new Scans(query, plan, tables);
    linker = new Linker(functions, null, null);
    pipeline.pin("query '" + query + "' over", scans.meaning());
    plan.steps().forEach(this::add);
  }

  /** The result's rows, as what a maker makes of them. */
  public <T> DataStream<T> results(Codec<T> codec, RecordMaker maker) {
    DataStream<Object> rows =
        union(Lists.map(plan.result().ports(), port -> exit(port, Codecs.erased(codec), maker)));
    addErrorStep();
    return Unchecked.cast(rows);
  }

  DataStream<Tuple> tuplesOf(Feed feed) {
    return Unchecked.cast(
        union(
            Lists.map(
                feed.ports(),
                port -> exit(port, Codecs.erased(TupleClass.of(feed.layout())), null))));
  }

  /** Declares that a step may emit errors, and returns where. */
  Outlet<KeyValue<String, Long>> errorsOf(Computation<?> step) {
    errors.add(step.output(ERRORS));
    return ERRORS;
  }

  /** Adds the step that the errors go to, if there can be any, and returns its name. */
  Optional<String> addErrorStep() {
    if (errors.isEmpty()) {
      return Optional.empty();
    }
    String name = query + ".errors";
    SwiftMap<String> step = tableStep(name, Codec.STRING);
    step.input(
            Inlet.named(Step.MAIN_INPUT),
            union(errors).keyBy(error -> StandingErrors.KEY, Codec.STRING))
        .parallelism(1)
        .run(wiring -> StandingErrors.setUp(query, wiring));
    return Optional.of(name);
  }

  <K> SwiftMap<K> tableStep(String name, Codec<K> keys) {
    SwiftMap<K> step = SwiftMap.keyed(pipeline, name, keys);
    CoreAccess.builderOf(step).role(StepRole.TABLE);
    CoreAccess.builderOf(step).followTable();
    return step;
  }

  private void add(PlanStep step) {
    String name = Explanation.nameOf(query, plan, steps.size());
    steps.add(step.operator().keys() == 0 ? stateless(name, step) : keyed(name, step));
  }

  private Computation<?> stateless(String name, PlanStep planned) {
    Operator operator = planned.operator();
    DataStream<?> input =
        operator instanceof Operator.Scan scan
            ? scans.recordsOf(scan)
            : operator instanceof Operator.Literals literals
                ? constants(name, literals)
                : tuplesOf(planned.inputs().get(0));
    SwiftMap<Void> step = SwiftMap.unkeyed(pipeline, name);
    CoreAccess.builderOf(step).followTable();
    Inlet<Object> in = Inlet.named(Step.MAIN_INPUT);
    Linker own =
        operator instanceof Operator.Scan scan ? linker.reading(scans.readersOf(scan)) : linker;
    Function<Context, RowCollector> collectors = collectors(step, planned, own);
    return step.input(in, Unchecked.<DataStream<Object>>cast(input))
        .run(wiring -> wiring.on(in, handlerOf(planned, wiring, collectors.apply(wiring))));
  }

  private Handler<Object> handlerOf(PlanStep step, Context context, RowCollector out) {
    if (step.operator() instanceof Operator.Scan scan) {
      return scans.handlerOf(scan, context, out);
    }
    if (step.operator() instanceof Operator.PartialAggregate partial) {
      return new Reducing(() -> new PartialAggregateOperator(partial, linker, out));
    }
    if (step.operator() instanceof Operator.PartialTopN top) {
      return new Reducing(() -> new PartialTopOperator(top, step.inputs().get(0).layout(), out));
    }
    if (!(step.operator() instanceof Operator.Hop hop)) {
      return row -> out.emit(row, null, 0, 1);
    }
    Grid grid = hop.grid();
    return out.around(
        record -> {
          Tuple row = (Tuple) record;
          long time = row.getLong(hop.time());
          for (long end = grid.firstEndAfter(time);
              end - grid.size() <= time;
              end += grid.slide()) {
            out.emit(row, null, end, row.weight);
          }
        });
  }

  private DataStream<Tuple> constants(String name, Operator.Literals literals) {
    TupleClass tuples = TupleClass.of(literals.layout());
    List<Tuple> rows =
        Lists.map(
            literals.rows(),
            row ->
                tuples.create(
                    IntStream.range(0, row.size())
                        .mapToObj(
                            i ->
                                row.get(i)
                                    .map(literals.layout().slot(i).type()::parse)
                                    .orElse(null))
                        .toArray()));
    return pipeline.source(name + ".rows", new ConstantSource<>(tuples, rows)).parallelism(1);
  }

  private Computation<?> keyed(String name, PlanStep planned) {
    Operator operator = planned.operator();
    List<RowLayout> layouts = Lists.map(planned.inputs(), Feed::layout);
    StepKeys keys = new StepKeys(layouts, operator.keys());
    SwiftMap<Object> step = tableStep(name, keys.codec());
    if (operator.isTimed() || operator instanceof Operator.LookUp) {
      CoreAccess.builderOf(step).role(operator.isTimed() ? StepRole.WINDOW : StepRole.LOOK_UP);
    } else if (!planned.changes()) {
      CoreAccess.builderOf(step).dropEventTime();
    }
    if (operator instanceof Operator.Aggregate aggregate && aggregate.isTotal()) {
      step.parallelism(1);
    }
    List<Outlet<Tuple>> late = new ArrayList<>();
    for (int i = 0; i < layouts.size(); i++) {
      KeyedStream<Object, Tuple> rows =
          tuplesOf(planned.inputs().get(i))
              .keyBy(keys.extractor(layouts.get(i), linker), keys.codec());
      step.input(Inlet.named(OperatorContext.INPUTS.get(i)), rows);
      if (operator.isTimed()) {
        late.add(
            Outlet.of(layouts.size() == 1 ? "late" : LATE.get(i), TupleClass.of(layouts.get(i)))
                .dependingOn(Dependency.INPUTS));
      }
    }
    Function<Context, RowCollector> collectors = collectors(step, planned, linker);
    return step.run(
        wiring ->
            new OperatorContext(
                    wiring,
                    layouts,
                    keys,
                    linker,
                    collectors.apply(wiring),
                    Lists.map(late, wiring::output))
                .setUp(operator));
  }

  /**
   * A step's code is set up only when the pipeline is built, by which time it has all its exits.
   */
  private Function<Context, RowCollector> collectors(
      Computation<?> step, PlanStep planned, Linker own) {
    int index = steps.size();
    Outlet<KeyValue<String, Long>> failures = planned.hasErrorRows() ? errorsOf(step) : null;
    boolean callsUserCode = planned.callsUserCode();
    return context -> {
      if (!callsUserCode) {
        ((AbstractWiring) context).declareOwnCode();
      }
      return new RowCollector(
          query,
          Lists.map(exitsOf(index), exit -> targetOf(exit, planned, own, context)),
          failures == null ? null : context.output(failures),
          callsUserCode);
    };
  }

  private RowCollector.Target targetOf(Exit exit, PlanStep step, Linker own, Context context) {
    Program program = step.outputs().get(exit.port.output());
    Output<Object> out = context.output(exit.outlet);
    RecordMaker maker = exit.maker;
    if (!step.changes()) {
      return new RowCollector.Target(
          (maker == null ? own : own.making(maker)).link(program), out, null);
    }
    return new RowCollector.Target(own.link(program), out, maker == null ? row -> row : maker);
  }

  private DataStream<Object> exit(
      Feed.Port port, Codec<Object> codec, @Nullable RecordMaker maker) {
    List<Exit> own = exitsOf(port.step());
    Exit exit =
        own.stream()
            .filter(each -> each.port.equals(port) && each.maker == null && maker == null)
            .findAny()
            .orElse(null);
    if (exit == null) {
      Outlet<Object> outlet =
          Outlet.of(own.isEmpty() ? Step.MAIN_OUTPUT : "out." + own.size(), codec);
      boolean isLookUp = plan.steps().get(port.step()).operator() instanceof Operator.LookUp;
      exit =
          new Exit(
              port,
              isLookUp ? outlet.dependingOn(Inlet.named(OperatorContext.INPUTS.get(0))) : outlet,
              maker);
      exits.add(exit);
    }
    return steps.get(port.step()).output(exit.outlet);
  }

  private List<Exit> exitsOf(int step) {
    return Lists.filter(exits, exit -> exit.port.step() == step);
  }

  private static <T> DataStream<T> union(List<DataStream<T>> streams) {
    return streams.stream().reduce(DataStream::union).orElseThrow();
  }
}
