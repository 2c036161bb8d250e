package dev.apus.internal.protocol.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplacedBuildsTest {
  private final ReplacedBuilds builds = new ReplacedBuilds();

  @Test
  void aBuildIsGoneAMinuteAfterItsLastNode() {
    assertThat(goneAt(0, "a", "b")).isEmpty();
    assertThat(goneAt(100_000, "b")).isEmpty();
    assertThat(goneAt(159_999, "b")).isEmpty();
    assertThat(goneAt(160_000, "b")).containsExactly("a");
  }

  @Test
  void aNodeThatIsBackWithinTheMinuteBeginsItAnew() {
    goneAt(0);
    goneAt(59_000, "a");
    goneAt(59_500);

    assertThat(goneAt(60_000)).containsExactly("b");
    assertThat(goneAt(119_500)).containsExactly("a", "b");
  }

  private List<String> goneAt(long now, String... withNodes) {
    return builds.findGone(List.of("a", "b"), Set.of(withNodes)::contains, now);
  }
}
