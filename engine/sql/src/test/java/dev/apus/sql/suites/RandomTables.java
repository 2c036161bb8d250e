package dev.apus.sql.suites;

import dev.apus.sql.Row;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes three small tables with the same columns, and few distinct values so that rows meet. Each
 * either changes or only grows. Their times are around 1970, and out of order but never late.
 */
final class RandomTables {
  /** The one table in which several records may have the same time. */
  static final String WITH_TIES = "t3";

  private static final String COLUMNS =
      "id BIGINT, k BIGINT, n BIGINT, d DECIMAL, x DOUBLE, s VARCHAR, dt DATE, ts TIMESTAMP";
  private static final int KEYS = 12;

  private final Dice dice;

  private RandomTables(Dice dice) {
    this.dice = dice;
  }

  static List<InputTable> of(Dice dice, boolean areTimed) {
    RandomTables maker = new RandomTables(dice);
    // Operators that free their state are only chosen if all their inputs only grow.
    boolean onlyGrow = dice.oneIn(areTimed ? 2 : 6);
    return Stream.of("t1", "t2", WITH_TIES)
        .map(name -> InputTable.of(name, COLUMNS))
        .map(table -> onlyGrow || dice.oneIn(4) ? table : table.keyedBy("id"))
        .map(table -> areTimed ? table.timed() : table)
        .map(maker::fill)
        .toList();
  }

  /** The two sides of a temporal join: {@code events} only grows, and {@code v} has versions. */
  static List<InputTable> temporal(Dice dice) {
    return Stream.of(InputTable.of("events", COLUMNS), InputTable.of("v", COLUMNS).keyedBy("id"))
        .map(InputTable::timed)
        .map(new RandomTables(dice)::fill)
        .toList();
  }

  private InputTable fill(InputTable table) {
    List<List<Row>> partitions =
        Stream.<List<Row>>generate(ArrayList::new).limit(dice.between(1, 3)).toList();
    int count =
        dice.oneIn(25) ? 0 : table.isChanging() ? dice.between(12, 30) : dice.between(5, 14);
    for (Instant time : times(count, table.name().equals(WITH_TIES))) {
      int id = dice.below(table.name().equals("v") ? 4 : KEYS);
      Row record = record(table, id, time);
      // All changes of one key belong in one partition.
      List<Row> partition = partitions.get(id % partitions.size());
      partition.add(record);
      if (table.name().equals(WITH_TIES) && dice.oneIn(5)) {
        partition.add(record);
      }
    }
    return table.withPartitions(partitions);
  }

  private List<Instant> times(int count, boolean mayTie) {
    record Arrival(long second, long at) {}
    List<Arrival> arrivals = new ArrayList<>();
    long second = -dice.between(5, 15);
    for (int i = 0; i < count; i++) {
      second += dice.oneIn(8) ? dice.between(4, 9) : dice.between(mayTie ? 0 : 1, 2);
      arrivals.add(
          new Arrival(second, second + dice.between(0, (int) InputTable.DELAY.toSeconds())));
    }
    return dice.shuffled(arrivals).stream()
        .sorted(Comparator.comparingLong(Arrival::at))
        .map(arrival -> Instant.ofEpochSecond(arrival.second()))
        .toList();
  }

  private Row record(InputTable table, int id, Instant time) {
    Row row =
        Rows.of(
            id,
            orNull(dice.below(4)),
            orNull(dice.between(-3, 6)),
            orNull(
                new BigDecimal(
                    dice.pick("2.5", "2.50", "0", "0.00", "-1.25", "3", "0.10", "7.75"))),
            // Sums of these are exact in any order.
            orNull(dice.pick(List.of(0.0, -0.0, 0.25, 1.0, 2.5, -1.5, 4.0))),
            orNull(dice.pick("", "a", "ab", "Ab", "b", "b ", "né", "a%c")),
            orNull(LocalDate.of(2024, 1, 30).plusDays(dice.pick(List.of(-31, 0, 1, 2, 30, 31)))),
            time,
            dice.oneIn(4));
    return Rows.first(table.columns().size(), row);
  }

  private @Nullable Object orNull(Object value) {
    return dice.oneIn(7) ? null : value;
  }
}
