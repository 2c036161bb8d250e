package dev.apus.internal.protocol.subtask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.execution.store.MemoryBudget;
import org.junit.jupiter.api.Test;

class LaneBudgetTest {
  private final EngineMemory memory =
      new EngineMemory(new MemoryBudget(0), new MemoryBudget(1000), null);
  private final SubtaskLimits limits =
      new SubtaskLimits(64, 1000, memory, 8, 8, 8, 8, 8, 8, 8, 0, 0);
  private final LaneBudget sender = new LaneBudget(limits);
  private final LaneBudget receiver = new LaneBudget(limits);

  @Test
  void theBuffersOfATurnTakeRoomFromAllOutput() {
    receiver.note(0, 300);
    sender.note(100, 0);
    receiver.note(0, 300);

    assertThat(sender.limit()).isEqualTo(700);
    assertThat(receiver.limit()).isEqualTo(600);
  }

  @Test
  void aSubtaskCanAlwaysMakeOneUnit() {
    receiver.note(0, 5000);

    assertThat(receiver.limit()).isPositive();
  }

  @Test
  void oneThatIsClosedLeavesItsRoomToTheOthers() {
    receiver.note(0, 300);
    receiver.close();
    sender.note(100, 0);

    assertThat(sender.limit()).isEqualTo(1000);
  }
}
