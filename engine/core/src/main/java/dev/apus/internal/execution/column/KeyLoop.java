package dev.apus.internal.execution.column;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes each record's key into a {@link KeyColumn}. */
final class KeyLoop implements Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  private final KeyColumn keys;
  private final Function<Object, ?> keyOf;

  KeyLoop(KeyColumn keys, Function<Object, ?> keyOf) {
    this.keys = keys;
    this.keyOf = keyOf;
  }

  @Override
  public void run(RecordColumns records, int from, int to) {
    ValueColumn values = records.values;
    long[] words = keys.words;
    int i = from;
    try {
      // In a loop of its own a number's box is used for nothing else, so it need not be made.
      for (; keys.numeric && i < to; i++) {
        words[i] =
            keyOf.apply(read(values, i)) instanceof Number key
                ? keys.wordOfNumber(key.longValue(), i)
                : keys.unusable();
      }
      for (; i < to; i++) {
        words[i] = keys.wordOf(keyOf.apply(read(values, i)), i);
      }
    } catch (RuntimeException e) {
      throw keys.failure(records.causes[i], e);
    }
  }

  private static Object read(ValueColumn values, int row) {
    return LAYOUT == null ? values.get(row) : LAYOUT.unpackRow(((WordColumn) values).words, row);
  }
}
