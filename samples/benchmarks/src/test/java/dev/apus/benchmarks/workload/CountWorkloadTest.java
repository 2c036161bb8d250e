package dev.apus.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.api.Test;

class CountWorkloadTest {
  private final CountWorkload workload = new CountWorkload(Sweep.rounds(3, 2));

  @Test
  void rightCountsPassInAnyOrder() {
    publish(2, 1, 2);
    publish(0, 1, 2);
    assertThat(workload.hasEveryKey()).isFalse();
    publish(1, 1, 2);
    assertThat(workload.hasEveryKey()).isTrue();
    assertThatNoException().isThrownBy(workload::verify);
  }

  @Test
  void aCountFromStaleStateFails() {
    publish(0, 1, 2);
    publish(1, 1, 1);
    publish(2, 1, 2);
    assertThatIllegalStateException().isThrownBy(workload::verify);
  }

  @Test
  void oneKeyInPlaceOfAnotherFails() {
    publish(0, 1, 2, 1, 2);
    publish(2, 1, 2);
    assertThatIllegalStateException().isThrownBy(workload::verify);
  }

  private void publish(long key, long... counts) {
    CountTally tally = new CountTally();
    for (long count : counts) {
      tally.add(key, count);
    }
    workload.publish(tally.take());
  }
}
