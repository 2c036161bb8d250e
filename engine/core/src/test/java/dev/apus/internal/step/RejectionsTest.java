package dev.apus.internal.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.BadRecord;
import org.junit.jupiter.api.Test;

class RejectionsTest {
  private final Rejections rejections = new Rejections();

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
    Records letters = new Records(/* withIds= */ false, null);
    letters.add(new BadRecord("relay", text, 1, "unwanted", text), 0);
    rejections.note(letters, clock);
  }
}
