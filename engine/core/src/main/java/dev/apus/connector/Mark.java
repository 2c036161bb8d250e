package dev.apus.connector;

import java.util.Comparator;

/**
 * Names an epoch of one subtask. A sink stores it in its destination along with that epoch's
 * records, and so can tell later what the destination has.
 */
public record Mark(int generation, long epoch) implements Comparable<Mark> {
  /** The mark of a destination that has nothing from the subtask. It is before all others. */
  public static final Mark NONE = new Mark(0, 0);

  private static final Comparator<Mark> ORDER =
      Comparator.comparingInt(Mark::generation).thenComparingLong(Mark::epoch);

  @Override
  public int compareTo(Mark other) {
    return ORDER.compare(this, other);
  }

  public boolean isAfter(Mark other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return equals(NONE) ? "no epoch" : "epoch " + epoch + " of generation " + generation;
  }
}
