package dev.apus.internal.model.graph;

/**
 * Merges the records of one unit of work that belong together, so that fewer are sent on. It holds
 * nothing between units, so its step has no state, and a replay gives the same results. Its results
 * must go to a lane, since only a stage with lanes keeps its records' causes until the unit ends.
 */
public interface Reducer {
  /** Takes a record, and returns the number of its group. New groups count up from 0. */
  int add(Object record);

  /** About how many records' worth of memory it holds. */
  int rows();

  /** Emits the results of a group. They have the event time of its latest record. */
  void emit(int group);

  /** Forgets all groups. */
  void clear();
}
