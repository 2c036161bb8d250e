package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The current key's rows with their weights, in an order. A row's key in the map is what it is
 * sorted by, its bytes, and their length. The searches by time need that to be sorted by first.
 */
final class SortedRows {
  record Tally(long weight, long matches) {}

  private static final Codec<Tally> TALLY = Codec.ofRecord(Tally.class);
  private static final int NULL_FIRST = 0;
  private static final int VALUE = 1;
  private static final int NULL_LAST = 2;

  private final OrderedMap<byte[], Tally> rows;
  private final TupleClass tuples;
  private final List<SortColumn> order;
  private final Encoder scratch = new Encoder();

  SortedRows(OperatorContext context, String name, int input, List<SortColumn> order) {
    rows = OrderedMap.register(context.step(), name, SortKeys.CODEC, TALLY);
    tuples = TupleClass.of(context.inputs().get(input).weighted(false));
    this.order = order;
  }

  static SortedRows byTime(OperatorContext context, int input, int time) {
    return new SortedRows(
        context, OperatorContext.INPUTS.get(input), input, List.of(SortColumn.ascending(time)));
  }

  void add(Tuple row) {
    add(row, 0);
  }

  void add(Tuple row, long matches) {
    byte[] key = keyOf(row);
    long weight = row.weight + rows.get(key).map(Tally::weight).orElse(0L);
    if (weight == 0) {
      rows.delete(key);
    } else {
      rows.put(key, new Tally(weight, matches));
    }
  }

  void setMatches(StoredRow stored, long matches) {
    rows.put(stored.key(), new Tally(stored.weight(), matches));
  }

  void remove(StoredRow stored) {
    rows.delete(stored.key());
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  void clear() {
    rows.clear();
  }

  List<StoredRow> all() {
    return after(null, Integer.MAX_VALUE);
  }

  /** Up to so many rows after one, or for null from the first. */
  List<StoredRow> after(@Nullable StoredRow last, int limit) {
    return read(
        rows.from(last == null ? null : Arrays.copyOf(last.key(), last.key().length + 1), limit));
  }

  /** About so many rows up to a time: those with one time are not parted. */
  List<StoredRow> upTo(long time, int limit) {
    // The reads grow, so that few due rows cost little among many that wait.
    int count = 1;
    List<Map.Entry<byte[], Tally>> first = rows.from(null, count);
    while (first.size() == count && timeOf(rowOf(first.get(count - 1).getKey())) <= time) {
      if (count >= limit) {
        return between(Long.MIN_VALUE, timeOf(rowOf(first.get(count - 1).getKey())));
      }
      count *= 4;
      first = rows.from(null, count);
    }
    return between(Long.MIN_VALUE, time);
  }

  /** Both times are included. */
  List<StoredRow> between(long from, long to) {
    return rows.isEmpty() ? List.of() : read(rows.entries(before(from), beyond(to)));
  }

  /** The time of the first row, if there is one. */
  OptionalLong firstTime() {
    byte[] key = rows.firstKey();
    return key == null ? OptionalLong.empty() : OptionalLong.of(timeOf(rowOf(key)));
  }

  /** The time of the last row before a time that is really there, or the least of all times. */
  long timeBefore(long time) {
    Map.Entry<byte[], Tally> entry = rows.before(before(time));
    while (entry != null && entry.getValue().weight < 0) {
      entry = rows.before(entry.getKey());
    }
    return entry == null ? Long.MIN_VALUE : timeOf(rowOf(entry.getKey()));
  }

  /** Likewise, after a time. */
  long timeAfter(long time) {
    List<StoredRow> next = read(rows.from(beyond(time), 1));
    while (!next.isEmpty() && next.get(0).weight() < 0) {
      next = after(next.get(0), 1);
    }
    return next.isEmpty() ? Long.MAX_VALUE : timeOf(next.get(0).row());
  }

  private long timeOf(Tuple row) {
    return row.getLong(order.get(0).column());
  }

  private List<StoredRow> read(List<Map.Entry<byte[], Tally>> entries) {
    List<StoredRow> found = new ArrayList<>(entries.size());
    for (Map.Entry<byte[], Tally> entry : entries) {
      Tally tally = entry.getValue();
      found.add(new StoredRow(entry.getKey(), rowOf(entry.getKey()), tally.weight, tally.matches));
    }
    return found;
  }

  private Tuple rowOf(byte[] key) {
    int end = key.length - Integer.BYTES;
    int length = new Decoder(key, end, Integer.BYTES).readFixedInt();
    return tuples.decode(new Decoder(key, end - length, length));
  }

  private byte[] keyOf(Tuple row) {
    scratch.reset();
    for (SortColumn column : order) {
      Object value = row.get(column.column());
      scratch.writeByte(value != null ? VALUE : column.nullsFirst() ? NULL_FIRST : NULL_LAST);
      RowOrder.write(value, column.isDescending(), scratch);
    }
    int start = scratch.size();
    row.write(scratch);
    scratch.writeFixedInt(scratch.size() - start);
    return scratch.toByteArray();
  }

  private byte[] before(long time) {
    scratch.reset();
    scratch.writeByte(VALUE);
    SortKeys.write(time, /* isDescending= */ false, scratch);
    return scratch.toByteArray();
  }

  private byte[] beyond(long time) {
    return time == Long.MAX_VALUE ? new byte[] {NULL_LAST} : before(time + 1);
  }
}
