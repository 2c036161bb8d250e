package dev.apus.internal.execution.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.BadRecord;
import dev.apus.internal.execution.column.RecordColumns;
import org.junit.jupiter.api.Test;

class RecentDeadLettersTest {
  private final RecentDeadLetters rejections = new RecentDeadLetters();

  @Test
  void thoseOfALaneThatLagsTakeTheirPlaceAndARepeatDoesNot() {
    note("ahead", 20);
    note("behind", 10);
    note("ahead", 20);
    assertThat(rejections.latest())
        .extracting(rejection -> rejection.record().text())
        .containsExactly("ahead", "behind");
  }

  private void note(String text, long clock) {
    RecordColumns messages = new RecordColumns(/* withIds= */ false, null);
    messages.add(new BadRecord("relay", text, 1, "unwanted", text), 0);
    rejections.note(messages, clock);
  }
}
