package dev.apus.internal.drivers.node;

import dev.apus.JobStatus;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.sharding.JobNodes;
import java.util.List;
import java.util.Optional;

/** What an operator is told about a job's builds. See {@link JobStatus#notices}. */
record BuildNotices(Build own, JobUpdate update, JobNodes nodes) {
  List<JobStatus.Node> nodeList() {
    String inCharge = update.deployment().build().digest();
    return nodes.builds().entrySet().stream()
        .map(
            node ->
                new JobStatus.Node(
                    node.getKey(),
                    node.getValue().name(),
                    node.getValue().digest().equals(inCharge)))
        .toList();
  }

  /** The inboxes are those that have stopped at a record of a later build. */
  Optional<String> notice(List<String> heldInboxes) {
    Deployment deployment = update.deployment();
    String inCharge = deployment.build().name();
    if (update.outcome().isPresent()) {
      return Optional.empty();
    }
    if (update.isVacant() && !nodes.include(deployment.build().digest())) {
      return Optional.of(
          "The job stands still, since no node of build %s is left, and no other build can go on without it. Inboxes still accept sends. Start a node of build %1$s%s."
              .formatted(
                  inCharge,
                  deployment.hasReplaced(own)
                      ? ", or go back by asking this node to upgrade the job"
                      : ""));
    }
    if (deployment.isSwitching()) {
      Build next = deployment.pending().orElseThrow().build();
      return Optional.of(
          "The job is moving its state to a new generation%s. Sends are accepted, and queries wait."
              .formatted(deployment.isWrittenBy(next) ? "" : ", for build " + next.name()));
    }
    if (!heldInboxes.isEmpty()) {
      return Optional.of(
          "Inbox '%s' has records of a later build, whose fields build %s would drop. Upgrade the job to that build, or to any other that is to read them."
              .formatted(heldInboxes.get(0), inCharge));
    }
    if (deployment.isOf(own) || deployment.hasReplaced(own)) {
      return Optional.empty();
    }
    return Optional.of(
        "Build %s runs the job. This node's build, %s, takes over when the last of those nodes leaves, or when it is asked to upgrade."
            .formatted(inCharge, own.name()));
  }
}
