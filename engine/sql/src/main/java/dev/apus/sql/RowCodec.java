package dev.apus.sql;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.shape.Shape;
import dev.apus.internal.sql.logical.Lists;
import java.time.Period;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** See {@link Row#codec}. */
final class RowCodec implements Codec<Row> {
  private static final Codec<Period> MONTHS =
      Codec.LONG.asImmutable(
          months -> Period.ofMonths(Math.toIntExact(months)).normalized(), Period::toTotalMonths);

  private final List<Column> columns;
  private final List<Codec<Object>> codecs;
  private final Schema schema;

  RowCodec(List<Column> columns) {
    this.columns = List.copyOf(columns);
    codecs =
        Lists.map(
            columns,
            column ->
                Codecs.erased(column.type() == Period.class ? MONTHS : Codec.of(column.type())));
    Set<String> names = new HashSet<>();
    List<Shape.Field> fields = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      // A result may have two columns of one name, which a schema may not.
      String name = columns.get(i).name();
      while (!names.add(name)) {
        name += "_";
      }
      fields.add(new Shape.Field(name, new Shape.OptionalOf(Codecs.shapeOf(codecs.get(i))), null));
    }
    schema = Codecs.schemaOf(new Shape.Struct("Row", fields));
  }

  @Override
  public void encode(Row row, Encoder out) {
    if (row.size() != codecs.size()) {
      throw new CodecException(
          "A row has " + row.size() + " values, and there are " + codecs.size() + " columns");
    }
    for (int i = 0; i < codecs.size(); i++) {
      Object value = row.get(i);
      out.writeBoolean(value != null);
      if (value != null) {
        checkType(value, columns.get(i));
        codecs.get(i).encode(value, out);
      }
    }
  }

  @Override
  public Row decode(Decoder in) {
    @Nullable Object[] values = new Object[codecs.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = in.readBoolean() ? codecs.get(i).decode(in) : null;
    }
    return new Row(values);
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public boolean isImmutable() {
    return true;
  }

  private static void checkType(Object value, Column column) {
    if (!column.type().isInstance(value)) {
      throw new CodecException(
          "Column '%s' is of %s, and is given a %s"
              .formatted(
                  column.name(), column.type().getSimpleName(), value.getClass().getSimpleName()));
    }
  }
}
