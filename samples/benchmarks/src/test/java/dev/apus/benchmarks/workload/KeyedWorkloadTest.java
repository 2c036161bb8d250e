package dev.apus.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The check passes right results in another order than its own, and fails each kind of error. */
class KeyedWorkloadTest {
  private static final int OUTPUTS_BEFORE_STOP = 10_000;

  private record Output(long key, Stats stats) {}

  private final KeyedWorkload workload = new KeyedWorkload(50);
  private final OutputTally tally = workload.newTally();
  private final Map<Long, Stats> state = new HashMap<>();
  private final List<Output> pending = new ArrayList<>();

  @BeforeEach
  void runWithThePartitionsInterleaved() {
    Generator.Cursor first = workload.input().open(0, 0);
    Generator.Cursor second = workload.input().open(1, 0);
    while (pending.size() < OUTPUTS_BEFORE_STOP) {
      process(second);
      process(first);
    }
    publishPending();
    workload.input().stop();
    for (boolean more = true; more; ) {
      more = process(second);
      more |= process(first);
    }
  }

  @Test
  void rightResultsPass() {
    publishPending();
    assertThatNoException().isThrownBy(workload::verify);
  }

  @Test
  void aLostOutputFails() {
    pending.remove(0);
    assertFails("the number of outputs");
  }

  @Test
  void aRepeatedOutputFails() {
    pending.add(0, pending.get(0));
    assertFails("the number of outputs");
  }

  @Test
  void aRepeatThatMakesUpForALossFails() {
    pending.set(0, pending.get(1));
    assertFails("the checksum");
  }

  @Test
  void aWrongSumFails() {
    changeLast(stats -> new Stats(stats.count(), stats.sum() + 0.001, stats.min()));
    assertFails("the last output of key 49");
  }

  @Test
  void aWrongMinimumFails() {
    changeLast(stats -> new Stats(stats.count(), stats.sum(), Math.nextUp(stats.min())));
    assertFails("the last output of key 49");
  }

  private boolean process(Generator.Cursor cursor) {
    if (!cursor.advance()) {
      return false;
    }
    Stats stats = state.getOrDefault(cursor.key(), Stats.EMPTY).plus(cursor.value());
    state.put(cursor.key(), stats);
    pending.add(new Output(cursor.key(), stats));
    return true;
  }

  private void changeLast(UnaryOperator<Stats> change) {
    Output last = pending.remove(pending.size() - 1);
    pending.add(new Output(last.key(), change.apply(last.stats())));
  }

  private void publishPending() {
    for (Output output : pending) {
      Stats stats = output.stats();
      tally.add(output.key(), stats.count(), stats.sum(), stats.min());
    }
    pending.clear();
    workload.publish(tally.take());
  }

  private void assertFails(String because) {
    publishPending();
    assertThatIllegalStateException().isThrownBy(workload::verify).withMessageContaining(because);
  }
}
