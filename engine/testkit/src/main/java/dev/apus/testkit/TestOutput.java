package dev.apus.testkit;

import java.util.List;
import java.util.function.Function;

/**
 * What a sink under test has committed, in the order of publication. That order is the same in
 * every run of a test, but only one key's records from one sender keep theirs in production.
 */
public final class TestOutput<T> {
  private final Turns turns;
  private final List<Object> committed;
  private final Function<Object, T> typed;
  private int taken;

  TestOutput(Turns turns, List<Object> committed, Function<Object, T> typed) {
    this.turns = turns;
    this.committed = committed;
    this.typed = typed;
  }

  /** All records so far. */
  public List<T> records() {
    return turns.get(() -> committed.stream().map(typed).toList());
  }

  /** The records that this method of this instance has not yet returned. */
  public List<T> takeNew() {
    return turns.get(
        () -> {
          List<T> fresh = committed.subList(taken, committed.size()).stream().map(typed).toList();
          taken = committed.size();
          return fresh;
        });
  }
}
