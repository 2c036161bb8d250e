package dev.apus.internal.step;

import dev.apus.internal.schema.FlatLayout;
import dev.apus.internal.schema.Templates;
import dev.apus.internal.state.Erased;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The loop that hands a column's values to one piece of users' code. It is a {@link Templates copy}
 * for that code and the column's layout, so that the JIT compiler can make one piece of the three,
 * in which a flat value need never be an object.
 *
 * @param <L> the interface of the template
 */
final class Loops<L> {
  private final Class<? extends L> template;
  private final Class<?> callee;
  private @Nullable FlatLayout layout;
  private @Nullable L loop;

  Loops(Class<? extends L> template, Object callee) {
    this.template = template;
    this.callee = callee.getClass();
  }

  /** For a template, whose layout is that of the column and a constant. */
  static Object read(@Nullable FlatLayout layout, ValueColumn column, int row) {
    return layout == null ? column.get(row) : layout.unpackRow(((WordColumn) column).words, row);
  }

  L over(Records records) {
    FlatLayout wanted = records.layout();
    if (loop == null || !Objects.equals(wanted, layout)) {
      layout = wanted;
      loop = Erased.<L>cast(Templates.specialise(MethodHandles.lookup(), template, wanted, callee));
    }
    return loop;
  }
}
