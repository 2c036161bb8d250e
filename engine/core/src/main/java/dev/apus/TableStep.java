package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.KeyedContext;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.table.RowWriter;
import dev.apus.internal.model.table.TableRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A keyed step of a table's operator while it is put together. Its code takes whole runs. */
final class TableStep<K> {
  private static final List<String> INPUTS = List.of("first", "second");

  private final Pipeline pipeline;
  private final String name;
  private final Codec<K> keys;
  private final SwiftMap<K> step;
  private final List<StepBuilder> helpers = new ArrayList<>();

  /** Its state only makes sense for what it was made as, so that is pinned. */
  TableStep(Pipeline pipeline, String name, Codec<K> keys, String meaning) {
    this.pipeline = pipeline;
    this.name = name;
    this.keys = keys;
    step = SwiftMap.keyed(pipeline, name, keys);
    step.step.role(StepRole.TABLE);
    pipeline.graph.pinMeaning(name, meaning);
  }

  TableStep<K> readingStream(KeyedStream<K, ?> records) {
    step.input(Inlet.named(Step.MAIN_INPUT), records);
    return this;
  }

  /** Gives it inputs that come from tables. */
  TableStep<K> following(List<KeyedStream<K, ?>> inputs) {
    for (int i = 0; i < inputs.size(); i++) {
      step.input(Inlet.named(inputs.size() == 1 ? Step.MAIN_INPUT : INPUTS.get(i)), inputs.get(i));
    }
    step.step.followTable();
    return this;
  }

  /** Names an earlier step of the same operator, which takes the table's options too. */
  TableStep<K> after(TableStep<?> helper) {
    helpers.add(helper.step.step);
    return this;
  }

  /** Makes it a step on the way to a table. */
  <O> StepStream<O> emitting(
      Codec<O> codec, BiFunction<KeyedContext<K>, Output<O>, Handler<KeyRun>> setUp) {
    Outlet<O> out = Outlet.of(Step.MAIN_OUTPUT, codec);
    step.run(wiring -> ((AbstractWiring) wiring).onRun(setUp.apply(wiring, wiring.output(out))));
    return new StepStream<>(pipeline, step.step, out);
  }

  /** Makes it the step that owns a table's rows. */
  <V> Table<K, V> owning(
      Codec<V> rows, BiFunction<KeyedContext<K>, RowWriter<K, V>, Handler<KeyRun>> setUp) {
    DataStream<Change<K, V>> changes =
        emitting(
            Change.codec(keys, rows),
            (context, out) -> setUp.apply(context, new RowWriter<>(context, rows, out)));
    helpers.add(step.step);
    return new Table<>(name, rows, changes, TableRows.storedIn(name, keys, rows), helpers);
  }
}
