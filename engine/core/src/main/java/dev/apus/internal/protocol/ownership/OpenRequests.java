package dev.apus.internal.protocol.ownership;

import dev.apus.ApusException;
import dev.apus.KeyEdit;
import dev.apus.internal.protocol.coordinator.JobRequest;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.subtask.StateEdit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node's requests to its job, from when they are made until an update settles them. */
final class OpenRequests {
  private static final int MAX_OPEN_EDITS = 1000;

  /** It was asked for in a generation, and only a later one can have come of it. */
  private record OpenRescale(int parallelism, int generation, CompletableFuture<Void> done) {}

  private record OpenEdit(StateEdit edit, KeyEdit shown, CompletableFuture<Void> done) {}

  private final String job;
  private final Build build;
  private final Map<Build, CompletableFuture<Void>> upgrades = new LinkedHashMap<>();
  private final Deque<OpenRescale> rescales = new ArrayDeque<>();
  private final List<OpenEdit> edits = new ArrayList<>();
  private JobUpdate latest = JobUpdate.NONE;
  private @Nullable ApusException refusal;

  OpenRequests(String job, Build build) {
    this.job = job;
    this.build = build;
  }

  boolean isUpgradingTo(Build to) {
    return upgrades.containsKey(to);
  }

  /** Completes once the build is in charge, and if it is this node's, once it runs the job. */
  CompletableFuture<Void> upgrade(Build to) {
    return settled(upgrades.computeIfAbsent(to, unused -> new CompletableFuture<>()));
  }

  CompletableFuture<Void> rescale(int parallelism) {
    int generation = latest.layout().map(JobLayout::generation).orElse(0);
    rescales.add(new OpenRescale(parallelism, generation, new CompletableFuture<>()));
    return settled(rescales.getLast().done);
  }

  CompletableFuture<Void> edit(StateEdit edit, KeyEdit shown) {
    if (edits.size() >= MAX_OPEN_EDITS) {
      return CompletableFuture.failedFuture(
          new ApusException(
              MAX_OPEN_EDITS
                  + " edits are waiting to be committed. Wait for some before making more."));
    }
    OpenEdit open = new OpenEdit(edit, shown, new CompletableFuture<>());
    edits.add(open);
    return settled(open.done);
  }

  /** Edits come first, since a switch holds them up. */
  List<JobRequest> toSend() {
    List<JobRequest> requests = new ArrayList<>();
    edits.stream()
        .limit(EditLog.MAX_OPEN)
        .filter(open -> !latest.edits().isCommittedById().containsKey(open.edit.id()))
        .forEach(
            open ->
                requests.add(
                    new JobRequest.Edit(open.edit, open.shown, build, latest.edits().count())));
    upgrades
        .keySet()
        .forEach(to -> requests.add(new JobRequest.Upgrade(to, latest.deployment().term())));
    latest
        .layout()
        .filter(
            layout ->
                !rescales.isEmpty() && layout.parallelism() != rescales.getFirst().parallelism)
        .ifPresent(
            layout ->
                requests.add(
                    new JobRequest.Rescale(rescales.getFirst().parallelism, layout.generation())));
    return requests;
  }

  /** Returns whether a request was settled, which may make way for another. */
  boolean hear(JobUpdate update) {
    int open = upgrades.size() + rescales.size() + edits.size();
    if (update.edits().forgotten() > latest.edits().count()) {
      edits.stream()
          .limit(EditLog.MAX_OPEN)
          .filter(edit -> !update.edits().isCommittedById().containsKey(edit.edit.id()))
          .forEach(edit -> edit.done.completeExceptionally(unknownOutcome()));
    }
    latest = update;
    settle();
    if (update.outcome().isPresent()) {
      end(new ApusException("Job '" + job + "' has stopped. Start it again to change it."));
    }
    return upgrades.size() + rescales.size() + edits.size() < open;
  }

  /** Fails what is open, and whatever is asked from now on. */
  void end(ApusException reason) {
    refusal = refusal == null ? reason : refusal;
    upgrades.values().forEach(done -> done.completeExceptionally(reason));
    rescales.forEach(open -> open.done.completeExceptionally(reason));
    edits.forEach(open -> open.done.completeExceptionally(reason));
    settle();
  }

  private CompletableFuture<Void> settled(CompletableFuture<Void> done) {
    if (refusal != null) {
      done.completeExceptionally(refusal);
    }
    settle();
    return done;
  }

  private void settle() {
    Deployment deployment = latest.deployment();
    boolean runs = latest.isWhole() && !latest.isVacant() && !deployment.isSwitching();
    upgrades.forEach(
        (to, done) -> {
          // Another build's upgrade may follow at once. Asking again would then undo that.
          boolean isFollowed = deployment.isWrittenBy(to) && deployment.isSwitching();
          if (deployment.isOf(to) && (runs || isFollowed || !to.equals(build))) {
            done.complete(null);
          }
        });
    upgrades.values().removeIf(CompletableFuture::isDone);
    rescales.removeIf(open -> open.done.isDone());
    while (!rescales.isEmpty() && isMet(rescales.getFirst(), runs)) {
      rescales.removeFirst().done.complete(null);
    }
    edits.forEach(this::settle);
    edits.removeIf(open -> open.done.isDone());
  }

  /**
   * Another node's rescale may follow so soon that this node never sees its own run. If it asked
   * again then, the two would undo each other for ever.
   */
  private boolean isMet(OpenRescale open, boolean runs) {
    boolean isFollowed = latest.deployment().isSwitching();
    return latest
        .layout()
        .filter(layout -> layout.parallelism() == open.parallelism)
        .filter(layout -> runs || (isFollowed && layout.generation() > open.generation))
        .isPresent();
  }

  private void settle(OpenEdit open) {
    Boolean isCommitted = latest.edits().isCommittedById().get(open.edit.id());
    if (Boolean.TRUE.equals(isCommitted)) {
      open.done.complete(null);
    } else if (isCommitted == null && !latest.deployment().isOf(build)) {
      open.done.completeExceptionally(
          new ApusException(
              "Job '%s' is run by build %s, and this node has build %s. Edit its state through a node of that build."
                  .formatted(job, latest.deployment().build().name(), build.name())));
    }
  }

  private ApusException unknownOutcome() {
    return new ApusException(
        "This node was out of touch with job '%s', and cannot tell whether an edit was made. Query the key, and edit it again if need be."
            .formatted(job));
  }
}
