package dev.apus.internal.sql.calcite;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * Gives each {@code ORDER BY} a query of its own. The parser repeats the operand of a simple {@code
 * CASE} by reference, and the validator changes a query in place when it moves the order into it.
 */
final class OrderedQueries extends SqlShuttle {
  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    SqlNode visited = super.visit(call);
    return visited instanceof SqlOrderBy ordered
        ? new SqlOrderBy(
            ordered.getParserPosition(),
            SqlNode.clone(ordered.query),
            ordered.orderList,
            ordered.offset,
            ordered.fetch)
        : visited;
  }
}
