package dev.apus.internal.sql.assembly;

import dev.apus.Change;
import dev.apus.KeyValue;
import dev.apus.SwiftMap;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.table.RowWriter;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.operator.FewRows;
import dev.apus.internal.sql.operator.StandingErrors;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes a table of a query's result, with a step that has the query's name. */
public final class ResultTables {

  /** Sets up what the step does with a key's run. */
  private interface Keeper<K, V> {
    Handler<KeyRun> setUp(Wiring<K> context, RowWriter<K, V> table);
  }

  private final Assembly assembly;
  private final RowLayout layout;

  public ResultTables(Assembly assembly) {
    this.assembly = assembly;
    layout = assembly.plan.result().layout();
  }

  /** Each distinct row, and how often it occurs. The maker's row must have all its values. */
  public <K> Table<K, Long> counts(Codec<K> keys, RecordMaker rows) {
    SwiftMap<K> step = assembly.tableStep(assembly.query, keys);
    return table(
        step,
        keys,
        objectsOf(rows),
        Codec.LONG,
        (context, table) -> {
          // Only while changes are under way can a row have been taken back more often than added.
          ValueState<Long> owed = context.register(States.value("owed", Codec.LONG));
          ValueState<Long> shown = context.register(RowWriter.stateOf(Codec.LONG));
          return run -> {
            long count = shown.orElse(0L) - owed.orElse(0L);
            for (int i = 0; i < run.size(); i++) {
              count += ((Tuple) run.get(i)).weight;
            }
            table.set(context.key(), count > 0 ? count : null);
            if (count < 0) {
              owed.set(-count);
            } else {
              owed.clear();
            }
          };
        });
  }

  /** The rows by a key, which a maker makes of some columns. */
  public <K, V> Table<K, V> byKey(
      Codec<K> keys, RecordMaker keyMaker, Codec<V> codec, RecordMaker rowMaker) {
    SwiftMap<K> step = assembly.tableStep(assembly.query, keys);
    Outlet<KeyValue<String, Long>> outlet = assembly.errorsOf(step);

    return table(
        step,
        keys,
        objectsOf(keyMaker),
        codec,
        (context, table) -> {
          FewRows rows = new FewRows(context, "candidates", layout);
          Output<KeyValue<String, Long>> errors = context.output(outlet);
          return run -> {
            boolean hadSeveral = areSeveral(rows.present());
            rows.add(IntStream.range(0, run.size()).mapToObj(i -> (Tuple) run.get(i)).toList());
            List<Tuple> present = rows.present();
            Tuple newest = FewRows.newestOf(present);
            table.set(context.key(), newest == null ? null : Unchecked.cast(rowMaker.make(newest)));
            if (hadSeveral != areSeveral(present)) {
              String problem =
                  "several rows of its result have the key " + Display.of(context.key());
              errors.emit(new KeyValue<>(problem, hadSeveral ? -1L : 1L));
            }
          };
        });
  }

  private <K, V> Table<K, V> table(
      SwiftMap<K> step,
      Codec<K> keys,
      Function<Tuple, K> keyOf,
      Codec<V> codec,
      Keeper<K, V> keeper) {
    Outlet<Change<K, V>> changes = Outlet.of(Step.MAIN_OUTPUT, Change.codec(keys, codec));
    step.input(
            Inlet.named(Step.MAIN_INPUT),
            assembly.tuplesOf(assembly.plan.result()).keyBy(keyOf, keys))
        .run(
            wiring ->
                ((AbstractWiring) wiring)
                    .onRun(
                        keeper.setUp(
                            wiring, new RowWriter<>(wiring, codec, wiring.output(changes)))));
    TableRows<K, V> stored = TableRows.storedIn(assembly.query, keys, codec);
    TableRows<K, V> rows =
        assembly
            .addErrorStep()
            .map(
                errors ->
                    stored.checkedBy(job -> StandingErrors.check(assembly.query, errors, job)))
            .orElse(stored);
    return CoreAccess.table(step, codec, step.output(changes), rows);
  }

  private static <T> Function<Tuple, T> objectsOf(RecordMaker maker) {
    return row -> Unchecked.cast(maker.make(row));
  }

  private static boolean areSeveral(List<Tuple> rows) {
    return rows.size() > 1 || (rows.size() == 1 && rows.get(0).weight > 1);
  }
}
