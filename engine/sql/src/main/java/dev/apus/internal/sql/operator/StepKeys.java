package dev.apus.internal.sql.operator;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.model.graph.FirstField;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Linker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.List;
import java.util.function.Function;

/** The keys of a step. One number or text is its own key, which the engine routes fastest. */
public final class StepKeys {
  private final RowLayout layout;
  private final boolean isScalar;

  public StepKeys(List<RowLayout> inputs, int count) {
    layout = RowLayout.keysOf(inputs, count);
    Slot first = layout.slot(0);
    isScalar =
        count == 1
            && !first.isNullable()
            && (first.type().isLong() || first.type() == SqlType.TEXT);
  }

  public Codec<Object> codec() {
    return Codecs.erased(
        isScalar ? Codec.of(layout.slot(0).type().storage()) : TupleClass.of(layout));
  }

  /** Takes the key from the rows of one input. */
  public Function<Tuple, Object> extractor(RowLayout input, Linker linker) {
    if (!isScalar) {
      Evaluator copy = linker.link(Program.copying(input, layout));
      return row -> copy.tuple(row, null, 1);
    }
    return layout.slot(0).type().isLong()
        ? new FirstField<>(row -> row.getLong(0))
        : row -> requireNonNull(row.get(0));
  }

  /** Makes a tuple of a key. */
  Function<Object, Tuple> asTuple() {
    TupleClass tuples = TupleClass.of(layout);
    return isScalar ? key -> tuples.create(key) : Tuple.class::cast;
  }
}
