package dev.apus.internal.step;

import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import dev.apus.internal.sharding.Keys;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of the {@link Loops}: takes each record's key. */
final class KeyLoop implements KeyColumn.Loop {
  private static final @Nullable FlatLayout LAYOUT = Templates.layoutOf(MethodHandles.lookup());

  @Override
  public void fill(KeyColumn keys, Function<Object, ?> keyOf, Records records, Causes causes) {
    ValueColumn values = records.values;
    long[] words = keys.words;
    int size = records.size;
    int i = 0;
    try {
      // In a loop of its own a number's box is used for nothing else, so it need not be made.
      for (; keys.numeric && i < size; i++) {
        words[i] =
            keyOf.apply(Loops.read(LAYOUT, values, i)) instanceof Number key
                ? keys.wordOfNumber(key.longValue(), i)
                : Keys.NULL;
      }
      for (; i < size; i++) {
        words[i] = keys.wordOf(keyOf.apply(Loops.read(LAYOUT, values, i)), i);
      }
    } catch (RuntimeException e) {
      throw keys.failure(causes.describe(records.causes[i]), e);
    }
  }
}
