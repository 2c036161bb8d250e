package dev.apus.internal.execution.step;

/** What the last few turns were like, and so whether it pays to sort all of the next into runs. */
final class TurnShape {
  /** With longer runs, it saves more to find a row once for each than it costs to sort. */
  private static final double SHORT_RUN = 2;

  /** The records of keys with an entity are sorted in any case. */
  private static final double SMALL_SHARE = 0.3;

  /** Without a key that has an entity, only a sorted turn shows how long the runs are. */
  private static final int MOST_UNMEASURED_TURNS = 32;

  private int unmeasuredTurns;

  /** Sums, in which each turn counts half as much as the next. */
  private double records;

  private double runs;
  private double recordsOfEntities;

  /** Takes in a turn, of whose records some were sorted into so many runs. */
  void note(int all, int sorted, int runsOfSorted, int ofEntities) {
    unmeasuredTurns = sorted == 0 ? unmeasuredTurns + 1 : 0;
    records = records / 2 + (sorted == 0 ? 0 : all);
    runs = runs / 2 + (sorted == 0 ? 0 : (double) all * runsOfSorted / sorted);
    recordsOfEntities = recordsOfEntities / 2 + ofEntities;
  }

  boolean favoursSorting() {
    return unmeasuredTurns >= MOST_UNMEASURED_TURNS
        || records > SHORT_RUN * runs
        || recordsOfEntities > SMALL_SHARE * records;
  }
}
