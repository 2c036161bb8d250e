package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.logical.JoinKind;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * See {@link Operator.LookUp}. At each start, the left rows first wait for the table to load. An
 * update comes as the new row and then the removal of the old one, so a left row that comes between
 * those is given only one of the rows with one primary key.
 */
final class LookUpOperator {
  /** Hides the fields of tuples from the engine, which then need not decode one for each read. */
  private record AsObjects(TupleClass tuples) implements Codec<Tuple> {
    @Override
    public void encode(Tuple row, Encoder out) {
      tuples.encode(row, out);
    }

    @Override
    public Tuple decode(Decoder in) {
      return tuples.decode(in);
    }

    @Override
    public Schema schema() {
      return tuples.schema();
    }

    @Override
    public boolean isImmutable() {
      return true;
    }
  }

  private final OperatorContext context;
  private final Operator.LookUp lookUp;
  private final JoinRules rules;

  LookUpOperator(OperatorContext context, Operator.LookUp lookUp) {
    this.context = context;
    this.lookUp = lookUp;
    rules = new JoinRules(context, JoinKind.LEFT, List.of(), lookUp.condition());
  }

  void setUp() {
    context.wiring().awaitTable(context.tuples(LEFT));
    if (lookUp.restOfKey().equals(Optional.of(0))) {
      byPrimaryKey();
    } else {
      amongMany();
    }
  }

  private void byPrimaryKey() {
    FewRows table = new FewRows(context.step(), "table", context.inputs().get(RIGHT));
    ValueHandle<Tuple> newest = context.value("newest", new AsObjects(context.tuples(RIGHT)));
    context.onRow(
        RIGHT,
        row -> {
          table.add(List.of(row));
          List<Tuple> present = table.present();
          if (present.isEmpty()) {
            newest.clear();
          } else {
            newest.set(present.get(present.size() - 1));
          }
        });
    context.onRow(
        LEFT,
        row -> {
          Tuple found = newest.orNull();
          rules.judge(LEFT, row, found != null && rules.pair(LEFT, row, found, 1), 1);
        });
  }

  private void amongMany() {
    List<SortColumn> rest =
        IntStream.range(0, lookUp.restOfKey().orElse(0))
            .mapToObj(i -> SortColumn.ascending(lookUp.keys() + i))
            .toList();
    RowOrder order = new RowOrder(context.inputs().get(RIGHT), rest);
    SortedRows table = new SortedRows(context, "table", RIGHT, rest);
    context.onRow(RIGHT, table::add);
    context.onRow(
        LEFT,
        row -> {
          boolean hasPartner = false;
          Tuple previous = null;
          for (StoredRow other : Lists.filter(table.all(), each -> each.weight() > 0)) {
            if (rest.isEmpty() || previous == null || order.compare(previous, other.row()) != 0) {
              hasPartner |= rules.pair(LEFT, row, other.row(), other.weight());
            }
            previous = other.row();
          }
          rules.judge(LEFT, row, hasPartner, 1);
        });
  }
}
