package dev.apus.internal.execution.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1000);
  private final MemoryBudget.Share first = budget.new Share();
  private final MemoryBudget.Share second = budget.new Share();

  @Test
  void aSubtaskMayHaveWhatTheOthersLeave() {
    assertThat(first.limitAt(100)).isEqualTo(1000);
    assertThat(second.limitAt(0)).isEqualTo(900);
  }

  @Test
  void oneThatHasMoreThanItsPartMakesRoom() {
    first.limitAt(1000);
    assertThat(second.limitAt(300)).isEqualTo(500);
    assertThat(first.limitAt(1000)).isEqualTo(700);
  }

  @Test
  void oneThatIsClosedCountsNoLonger() {
    first.limitAt(800);
    first.close();
    first.close();
    assertThat(second.limitAt(600)).isEqualTo(1000);
  }
}
