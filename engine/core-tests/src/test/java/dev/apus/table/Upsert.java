package dev.apus.table;

import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import java.util.Optional;

/** A key's new row, or none to delete it. */
record Upsert(long key, Optional<Row> row) {
  static final Codec<Upsert> CODEC = Codec.ofRecord(Upsert.class);

  static Upsert put(long key, long group, long value) {
    return new Upsert(key, Optional.of(new Row(group, value)));
  }

  static Upsert delete(long key) {
    return new Upsert(key, Optional.empty());
  }

  static Table<Long, Row> table(
      Pipeline pipeline, String name, Source<Upsert, ?> source, Codec<Row> rows) {
    return pipeline
        .source(name + "-in", source)
        .keyBy(Upsert::key, Codec.LONG)
        .toTable(name, rows, Upsert::row);
  }
}
