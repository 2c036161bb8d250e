package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.execution.column.WordColumn;
import dev.apus.internal.model.graph.OutputPort;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * An output that packs each value as it is emitted, so that the value need never be an object. Each
 * {@link FlatLayout} has a {@link Templates copy} of this.
 */
final class FlatOutput extends PortOutput {
  private static final FlatLayout LAYOUT =
      requireNonNull(Templates.layoutOf(MethodHandles.lookup()));

  private final WordColumn column;

  FlatOutput(StepContext context, OutputPort port, boolean needsIds, WordColumn column) {
    super(context, port, needsIds, column);
    this.column = column;
  }

  @Override
  public void emit(Object value) {
    if (pack(value)) {
      int cause = soleCause();
      countEmission();
      records.addPacked(cause);
    } else {
      super.emit(value);
    }
  }

  @Override
  void addAsItIs(@Nullable Object value, int cause) {
    if (pack(value)) {
      records.addPacked(cause);
    } else {
      super.addAsItIs(value, cause);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The records may have turned into objects.
  private boolean pack(@Nullable Object value) {
    int row = records.size;
    if (value == null || records.values != column) {
      return false;
    }
    // Here, where this output has a profile of its own, that is compiled only if it has happened.
    if (row >= column.capacity) {
      column.reserve(row + 1);
    }
    return LAYOUT.packRow(value, column.words, row);
  }
}
