package dev.apus.internal.model.table;

import dev.apus.Change;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.state.ValueState;
import org.jspecify.annotations.Nullable;

/** What the joins do with the changes of one key's row. */
final class Runs {
  private Runs() {}

  /** The last change that came by an input, which makes those before it idle. */
  static <K, V> @Nullable Change<K, V> lastOf(int input, KeyRun run) {
    for (int i = run.size() - 1; i >= 0; i--) {
      if (run.inputOf(i) == input) {
        return Unchecked.cast(run.get(i));
      }
    }
    return null;
  }

  static <V> void apply(@Nullable Change<?, V> change, ValueState<V> row) {
    if (change == null) {
      return;
    }
    if (change.after().isPresent()) {
      row.set(change.after().get());
    } else {
      row.clear();
    }
  }
}
