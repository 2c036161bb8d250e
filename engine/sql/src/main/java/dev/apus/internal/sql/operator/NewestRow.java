package dev.apus.internal.sql.operator;

import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The current key's row in a table with a primary key. While a change is under way the key has
 * other rows too: the one that is about to go, or a removal that has overtaken its row.
 */
final class NewestRow {
  private final TupleClass tuples;
  private final ValueHandle<Tuple> newest;
  private final FewRows others;

  NewestRow(OperatorContext context, int input) {
    RowLayout layout = context.inputs().get(input);
    tuples = TupleClass.of(layout.weighted(true));
    newest = context.value("newest", tuples);
    others = new FewRows(context.step(), "others", layout);
  }

  @Nullable Tuple orNull() {
    return newest.orNull();
  }

  void add(Tuple change) {
    List<Tuple> rows = others.all();
    newest.get().ifPresent(rows::add);
    rows.add(change);
    List<Tuple> sums = new ArrayList<>(FewRows.consolidated(rows, tuples));
    Tuple last = FewRows.newestOf(sums);
    if (last == null) {
      newest.clear();
    } else {
      newest.set(last);
      sums.remove(last);
    }
    others.set(sums);
  }
}
