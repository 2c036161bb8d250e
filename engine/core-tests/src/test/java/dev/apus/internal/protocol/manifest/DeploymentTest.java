package dev.apus.internal.protocol.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.model.graph.Renames;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which of a job's builds counts as the earlier. */
class DeploymentTest {
  private static final Build FIRST = new Build("a", "1");
  private static final Build SECOND = new Build("b", "2");
  private static final Deployment UPGRADED =
      Deployment.NONE.givenTo(FIRST).running().givenTo(SECOND).running();

  @Test
  void aBuildThatWasRolledBackIsNewAgainOnceItsNodesAreGone() {
    Deployment rolledBack = UPGRADED.givenTo(FIRST).running();

    assertThat(rolledBack.hasReplaced(SECOND)).isTrue();
    assertThat(rolledBack.forgetting(List.of("b")).readerBehind(SECOND)).contains("a");
  }

  @Test
  void aRescaleDoesNotOpenTheWayBackToTheEarlierBuild() {
    Deployment rescaling = UPGRADED.switchingTo(SECOND, 3);

    assertThat(rescaling.isWrittenBy(FIRST)).isFalse();
    assertThat(rescaling.readerBehind(SECOND)).isEmpty();
  }

  @Test
  void renamesAddUp() {
    Deployment twice =
        UPGRADED
            .afterSwitch(new Renames(Map.of("a", "b"), Map.of("b/x", "y")))
            .afterSwitch(new Renames(Map.of("b", "c"), Map.of("c/y", "z")));

    assertThat(twice.renamed())
        .isEqualTo(new Renames(Map.of("a", "c", "b", "c"), Map.of("c/x", "z", "c/y", "z")));
  }
}
