package dev.apus.table;

import dev.apus.codec.Codec;

/** What the tests of tables keep under a key. */
record Row(long group, long value) {
  static final Codec<Row> FLAT = Codec.ofRecord(Row.class);

  /** It has no layout, and its values are taken to be mutable. */
  static final Codec<Row> OBJECTS =
      Codec.LONGS.as(
          parts -> new Row(parts[0], parts[1]), row -> new long[] {row.group, row.value});
}
