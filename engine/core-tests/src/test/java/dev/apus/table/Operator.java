package dev.apus.table;

import static java.util.stream.Collectors.groupingBy;

import dev.apus.GroupedTable;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.state.SubtractingAggregator;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * An operator on tables beside its batch computation. All take and give one type, so they chain.
 */
enum Operator {
  FILTER {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.filter(name, row -> row.value() % 3 != 0);
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(a.keySet(), key -> a.get(key).value() % 3 != 0 ? a.get(key) : null);
    }
  },
  MAP {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.map(name, a.codec(), (key, row) -> new Row(row.value() % 4, key + row.group() / 2));
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(a.keySet(), key -> new Row(a.get(key).value() % 4, key + a.get(key).group() / 2));
    }
  },
  KEY_BY {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.keyBy(name, Row::value, Codec.LONG);
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      Map<Long, Row> rows = new HashMap<>();
      new TreeMap<>(a).values().forEach(row -> rows.putIfAbsent(row.value(), row));
      return rows;
    }
  },
  COUNT(GroupedTable::count, LongStream::count),
  SUM((groups, name) -> groups.sum(name, Row::value), LongStream::sum),
  MIN((groups, name) -> groups.min(name, Row::value, Codec.LONG), all -> all.min().orElseThrow()),
  MAX((groups, name) -> groups.max(name, Row::value, Codec.LONG), all -> all.max().orElseThrow()),
  DISTINCT(
      (groups, name) -> groups.countDistinct(name, Row::value, Codec.LONG),
      all -> all.distinct().count()),
  AVERAGE(
      (groups, name) ->
          groups
              .average(name + ".mean", Row::value)
              .map(name, Codec.LONG, (key, mean) -> Math.round(4 * mean)),
      all -> Math.round(4 * all.average().orElseThrow())),
  SQUARES(
      (groups, name) ->
          groups.aggregate(
              name,
              Codec.LONGS,
              Codec.LONG,
              SubtractingAggregator.<Row, long[], Long>of(
                  () -> new long[1],
                  (sum, row) -> plusSquare(sum, row, 1),
                  (sum, row) -> plusSquare(sum, row, -1),
                  sum -> sum[0] % 50)),
      all -> all.map(value -> value * value).sum() % 50),
  INNER {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.join(b).inner(name, a.codec(), Operator::pair);
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(a.keySet(), key -> b.containsKey(key) ? pair(a.get(key), b.get(key)) : null);
    }
  },
  LEFT {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.join(b).leftOuter(name, a.codec(), (left, right) -> pair(left, right.orElse(NONE)));
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(a.keySet(), key -> pair(a.get(key), b.getOrDefault(key, NONE)));
    }
  },
  FULL {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.join(b)
          .fullOuter(name, a.codec(), (left, right) -> pair(left.orElse(NONE), right.orElse(NONE)));
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(
          Stream.concat(a.keySet().stream(), b.keySet().stream()).toList(),
          key -> pair(a.getOrDefault(key, NONE), b.getOrDefault(key, NONE)));
    }
  },
  FOREIGN_INNER {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.join(b, Operator::foreignKey).inner(name, a.codec(), Operator::pair);
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(
          a.keySet(),
          key ->
              b.containsKey(foreignKey(a.get(key)))
                  ? pair(a.get(key), b.get(foreignKey(a.get(key))))
                  : null);
    }
  },
  FOREIGN_LEFT {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.join(b, Operator::foreignKey)
          .leftOuter(name, a.codec(), (left, right) -> pair(left, right.orElse(NONE)));
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(
          a.keySet(), key -> pair(a.get(key), b.getOrDefault(foreignKey(a.get(key)), NONE)));
    }
  },
  TOP {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.groupBy(Row::group, Codec.LONG).top(name, 2, SortOrder.descending(Row::value));
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      return each(
          a.keySet(),
          key ->
              rankOf(key, a, Comparator.comparing(Row::value).reversed()) <= 2 ? a.get(key) : null);
    }
  },
  RANKED {
    @Override
    Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
      return a.groupBy(Row::group, Codec.LONG)
          .ranked(name + ".ranks", RANKS, SortOrder.ascending(Row::value))
          .map(
              name + ".rows",
              a.codec(),
              (rank, entry) -> new Row(entry.key(), RANKS * rank.group() + rank.rank()))
          .keyBy(name, Row::value, Codec.LONG);
    }

    @Override
    Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
      Map<Long, Row> rows = new HashMap<>();
      a.forEach(
          (key, row) -> {
            long rank = rankOf(key, a, Comparator.comparing(Row::value));
            if (rank <= RANKS) {
              rows.put(RANKS * row.group() + rank, new Row(key, RANKS * row.group() + rank));
            }
          });
      return rows;
    }
  };

  private static final int RANKS = 6;
  private static final Row NONE = new Row(2, 7);

  @SuppressWarnings("ImmutableEnumChecker") // A lambda without state.
  private final BiFunction<GroupedTable<Long, Long, Row>, String, Table<Long, Long>> aggregate;

  @SuppressWarnings("ImmutableEnumChecker")
  private final ToLongFunction<LongStream> batch;

  /** For those that are no aggregates, and override both methods. */
  Operator() {
    this(null, null);
  }

  Operator(
      BiFunction<GroupedTable<Long, Long, Row>, String, Table<Long, Long>> aggregate,
      ToLongFunction<LongStream> batch) {
    this.aggregate = aggregate;
    this.batch = batch;
  }

  Table<Long, Row> on(String name, Table<Long, Row> a, Table<Long, Row> b) {
    return aggregate
        .apply(a.groupBy(Row::group, Codec.LONG), name + ".of")
        .map(name, a.codec(), (group, result) -> new Row(result % 3, result));
  }

  Map<Long, Row> on(Map<Long, Row> a, Map<Long, Row> b) {
    Map<Long, List<Row>> groups = a.values().stream().collect(groupingBy(Row::group));
    return each(
        groups.keySet(),
        group -> {
          long result = batch.applyAsLong(groups.get(group).stream().mapToLong(Row::value));
          return new Row(result % 3, result);
        });
  }

  private static Map<Long, Row> each(Collection<Long> keys, Function<Long, Row> rowOrNull) {
    Map<Long, Row> rows = new HashMap<>();
    keys.forEach(key -> rows.computeIfAbsent(key, rowOrNull));
    return rows;
  }

  private static Row pair(Row left, Row right) {
    return new Row(right.group(), left.value() + 2 * right.value());
  }

  private static Long foreignKey(Row row) {
    return row.value() % 5 == 0 ? null : row.group();
  }

  private static long[] plusSquare(long[] sum, Row row, int weight) {
    sum[0] += weight * row.value() * row.value();
    return sum;
  }

  private static long rankOf(long key, Map<Long, Row> rows, Comparator<Row> order) {
    return rows.keySet().stream()
            .filter(other -> rows.get(other).group() == rows.get(key).group())
            .sorted(
                Comparator.<Long, Row>comparing(rows::get, order)
                    .thenComparing(Comparator.naturalOrder()))
            .toList()
            .indexOf(key)
        + 1L;
  }
}
