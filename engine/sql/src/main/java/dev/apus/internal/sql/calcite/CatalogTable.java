package dev.apus.internal.sql.calcite;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.schema.TemporalTable;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** A registered table, as Calcite sees it. Columns with a path are the fields of a row. */
final class CatalogTable extends AbstractTable implements TemporalTable {
  /** A column, or the row that has those with one name at some depth. */
  record Nesting(String name, List<Integer> columns, int depth) {}

  final TableSchema schema;

  CatalogTable(TableSchema schema) {
    this.schema = schema;
  }

  /** The top-level fields, each made from its column, or from its own fields. */
  <T> List<T> fields(IntFunction<T> ofColumn, BiFunction<Nesting, List<T>, T> ofRow) {
    return fields(whole(), ofColumn, ofRow);
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory types) {
    List<RelDataType> fields =
        fields(
            index -> typeOf(types, schema.columns().get(index)),
            (row, own) ->
                types.createTypeWithNullability(
                    types.createStructType(StructKind.PEEK_FIELDS_NO_EXPAND, own, namesIn(row)),
                    own.stream().allMatch(RelDataType::isNullable)));
    return types.createStructType(fields, namesIn(whole()));
  }

  // Calcite only asks whether a table is temporal.

  @Override
  public String getSysStartFieldName() {
    return "";
  }

  @Override
  public String getSysEndFieldName() {
    return "";
  }

  private <T> List<T> fields(
      Nesting row, IntFunction<T> ofColumn, BiFunction<Nesting, List<T>, T> ofRow) {
    return Lists.map(
        partsOf(row),
        part ->
            pathOf(part.columns.get(0)).size() == part.depth
                ? ofColumn.apply(part.columns.get(0))
                : ofRow.apply(part, fields(part, ofColumn, ofRow)));
  }

  private List<String> namesIn(Nesting row) {
    return Lists.map(partsOf(row), Nesting::name);
  }

  private List<Nesting> partsOf(Nesting row) {
    Map<String, List<Integer>> byName = new LinkedHashMap<>();
    row.columns.forEach(
        index ->
            byName
                .computeIfAbsent(pathOf(index).get(row.depth), name -> new ArrayList<>())
                .add(index));
    return Lists.map(
        byName.entrySet(), part -> new Nesting(part.getKey(), part.getValue(), row.depth + 1));
  }

  private Nesting whole() {
    return new Nesting(
        schema.name(), IntStream.range(0, schema.columns().size()).boxed().toList(), 0);
  }

  private List<String> pathOf(int column) {
    return schema.columns().get(column).path();
  }

  private static RelDataType typeOf(RelDataTypeFactory types, TableSchema.Attribute column) {
    RelDataType type =
        column.isNarrow()
            ? types.createSqlType(SqlTypeName.INTEGER)
            : column.type() == SqlType.DECIMAL
                ? TypeRules.anyDecimal(types)
                : TypeRules.relTypeOf(types, column.type());
    // Calcite would take a nested field to be there even where an outer join lacks its row.
    return types.createTypeWithNullability(type, column.isNullable() || column.path().size() > 1);
  }
}
