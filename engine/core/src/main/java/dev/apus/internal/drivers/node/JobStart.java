package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.archive.JobCopies;
import dev.apus.internal.drivers.backup.BackupFolder;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.drivers.lock.JobLocks;
import dev.apus.internal.drivers.log.StoredLogs;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.LayoutChange;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.Renaming;
import dev.apus.internal.protocol.manifest.StartPlan;
import dev.apus.internal.protocol.migration.TrialMigration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A pipeline that has been checked against what the journal holds, before any node hears of it.
 *
 * @param stored empty for a job that is new
 * @param joins whether other nodes ran the job when it was checked
 */
record JobStart(Graph graph, Build build, Optional<Manifest> stored, boolean joins) {
  /** Changes nothing. */
  static JobStart of(Graph pipeline, NodeContext node, StoredJobs jobs, JobLocks locks) {
    String job = pipeline.name();
    Build build = Build.of(pipeline, node.settings.build());
    // Another node may be storing the job, and backing it up, just now. Hence this order.
    Optional<BackupFolder> backups =
        node.settings.backups().map(own -> new BackupFolder(own.folder()));
    Set<String> backedUp = backups.map(folder -> folder.jobIdsOf(job)).orElse(Set.of());
    List<String> ledgers = JobCopies.ledgersOf(job, node.journal);
    if (!ledgers.contains(Manifest.ledgerIdOf(job))) {
      if (!ledgers.isEmpty()) {
        throw new ApusException(
            "The journal holds only a part of job '%s', so restoring it was broken off. Restore it again, or use another job name."
                .formatted(job));
      }
      locks.checkIsNew(job);
      backups.ifPresent(folder -> refuseOthers(backedUp, "", job, folder));
      return new JobStart(
          SourceCheck.checkAndAssign(pipeline), build, Optional.empty(), /* joins= */ false);
    }
    Manifest manifest = jobs.manifestOf(job);
    backups.ifPresent(folder -> refuseOthers(backedUp, manifest.jobId(), job, folder));
    Graph graph = pipeline.withStoredLogNames(Renaming.storedLogNames(manifest, pipeline));
    StoredLogs.check(node.journal, ledgers, manifest, graph);
    JobStart start =
        new JobStart(
            graph, build, Optional.of(manifest), node.membership.nodesOf(job).isUnderWay());
    if (start.joins) {
      start.checkCanFollow(manifest, node.journal);
    }
    return start;
  }

  Deployment deployment() {
    return stored.map(Manifest::deployment).orElse(Deployment.NONE);
  }

  /** The job may have been new, not yet under way, or in other hands when this was checked. */
  void checkAgainIfOvertaken(Manifest running, Journal journal) {
    if (!joins || running.deployment().term() != deployment().term()) {
      checkCanFollow(running, journal);
    }
  }

  /** Refuses a build that could not take the job over from the one that runs it. */
  private void checkCanFollow(Manifest running, Journal journal) {
    boolean isInCharge = running.deployment().isOf(build);
    Manifest handedOver =
        running
            .with(Manifest.Status.DRAINED)
            .with(running.deployment().givenTo(build).switchingTo(build, 0));
    try {
      LayoutChange change =
          StartPlan.of(graph, handedOver, /* isUnderWay= */ true).change().orElseThrow();
      // The build that has run the job stops at a later one's record, and may be needed to drain.
      if (!isInCharge && !running.deployment().isWrittenBy(build)) {
        StoredLogs.checkReadable(journal, graph);
      }
      new TrialMigration(graph, change, Journals.readerOf(journal)).run();
    } catch (JournalException e) {
      throw Journals.explain(e);
    } catch (ApusException e) {
      if (isInCharge) {
        throw e;
      }
      throw new ApusException(
          "Build %s cannot follow build %s, which goes on running. %s"
              .formatted(build.name(), running.deployment().build().name(), e.getMessage()),
          e);
    }
  }

  /** The other job's state may have been lost, and this one's backups would push its out. */
  private static void refuseOthers(
      Set<String> backedUp, String jobId, String job, BackupFolder folder) {
    if (!backedUp.stream().allMatch(jobId::equals)) {
      throw new ApusException(
          "%s has backups of a job '%s' that is not the one in this journal. If its state was lost, restore it from there. To begin anew, give another folder for backups."
              .formatted(folder.path(), job));
    }
  }
}
