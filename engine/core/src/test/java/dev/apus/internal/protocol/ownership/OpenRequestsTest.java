package dev.apus.internal.protocol.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.model.plan.Forwarding;
import dev.apus.internal.protocol.coordinator.JobRequest;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.JobLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class OpenRequestsTest {
  private static final Build BUILD = new Build("digest", "1.0");
  private static final Deployment SETTLED = Deployment.NONE.givenTo(BUILD);

  private final OpenRequests requests = new OpenRequests("job", BUILD);

  @Test
  void aRescaleThatAnotherNodesFollowsAtOnceIsDoneAndNotRepeated() {
    hear(1, 5, SETTLED, /* isWhole= */ true);
    CompletableFuture<Void> rescale = requests.rescale(4);

    hear(2, 4, SETTLED, /* isWhole= */ false);
    assertThat(rescale).isNotDone();
    hear(2, 4, SETTLED.switchingTo(BUILD, 6), /* isWhole= */ true);
    hear(3, 6, SETTLED, /* isWhole= */ true);

    assertThat(rescale).isCompleted();
    assertThat(requests.toSend()).isEmpty();
  }

  @Test
  void aRescaleToTheParallelismThatTheJobIsLeavingComesAfterThatSwitch() {
    hear(1, 4, SETTLED.switchingTo(BUILD, 6), /* isWhole= */ true);
    CompletableFuture<Void> rescale = requests.rescale(4);

    hear(2, 6, SETTLED, /* isWhole= */ true);

    assertThat(rescale).isNotDone();
    assertThat(requests.toSend()).containsExactly(new JobRequest.Rescale(4, 2));
  }

  @Test
  void anUpgradeThatAnotherBuildsFollowsAtOnceIsDoneAndNotRepeated() {
    Build next = new Build("other", "2.0");
    hear(1, 4, Deployment.NONE.givenTo(next).running(), /* isWhole= */ true);
    CompletableFuture<Void> upgrade = requests.upgrade(BUILD);

    hear(2, 4, SETTLED.running().switchingTo(next, 0), /* isWhole= */ true);

    assertThat(upgrade).isCompleted();
    assertThat(requests.toSend()).isEmpty();
  }

  private void hear(int generation, int parallelism, Deployment deployment, boolean isWhole) {
    requests.hear(
        new JobUpdate(
            Optional.of(
                new JobLayout(
                    generation, 128, parallelism, Forwarding.IN_ORDER, List.of(), Map.of())),
            deployment,
            EditLog.Summary.NONE,
            JobUpdate.NONE.status(),
            isWhole,
            /* isVacant= */ false,
            Optional.empty(),
            Optional.empty(),
            Optional.empty()));
  }
}
