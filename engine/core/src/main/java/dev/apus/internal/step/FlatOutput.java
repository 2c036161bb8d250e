package dev.apus.internal.step;

import dev.apus.internal.graph.Port;
import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import java.lang.invoke.MethodHandles;

/**
 * An output that packs each value as it is emitted, so that the value need never be an object. Each
 * {@link FlatLayout} has a {@link Templates copy} of this.
 */
final class FlatOutput extends PortOutput {
  private static final FlatLayout LAYOUT =
      Templates.constantOf(MethodHandles.lookup(), FlatLayout.class);
  private static final int WORDS = LAYOUT.words;

  FlatOutput(StepContext context, Port port, boolean needsIds, WordColumn form) {
    super(context, port, needsIds, form);
  }

  @Override
  public void emit(Object value) {
    int row = records.size;
    if (!(records.values instanceof WordColumn column
        && LAYOUT.pack(value, column.wordsFor(row + 1), row * WORDS))) {
      super.emit(value);
      return;
    }
    int cause = soleCause();
    countEmission();
    records.addPacked(cause);
  }
}
