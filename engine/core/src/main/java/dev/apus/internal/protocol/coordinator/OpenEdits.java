package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.subtask.StateEdit;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each edit of a key in the manifest until its subtask has committed it.
 *
 * @param onChange runs when a change to them is durable
 */
record OpenEdits(String job, ManifestWrites manifest, Runnable onChange) {
  private static final Logger LOG = LoggerFactory.getLogger(OpenEdits.class);

  void take(JobRequest.Edit request) {
    Manifest current = manifest.latest();
    EditLog edits = current.edits();
    if (!edits.isFull() && edits.lacks(request.edit(), request.after())) {
      manifest.save(current.with(edits.plus(request.edit(), request.shown())), onChange);
    }
  }

  void noteCommitted(SubtaskTracker tracker, SubtaskReport report) {
    Manifest current = manifest.latest();
    Predicate<StateEdit> isCovered =
        edit -> edit.number() <= report.lastEdit() && tracker.ownerOf(edit).equals(report.from());
    if (current.edits().open().stream().anyMatch(isCovered)) {
      current.edits().entries().stream()
          .filter(entry -> !entry.isCommitted() && isCovered.test(entry.edit()))
          .forEach(entry -> LOG.info("In job '{}', {}.", job, entry.shown()));
      manifest.save(current.with(current.edits().committing(isCovered)), onChange);
    }
  }
}
