package dev.apus.internal.node;

import dev.apus.internal.actor.BlockingLedgers;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.job.Archive;
import dev.apus.internal.job.Layout;
import dev.apus.internal.log.Log;
import dev.apus.internal.log.LogCompatibility;
import dev.apus.internal.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a start does about the inboxes, subscriptions and journaled streams that its job has. */
final class StoredLogs {
  private StoredLogs() {}

  /** Refuses a pipeline that would lose some of them unasked. It changes nothing. */
  static void check(Journal journal, Archive archive, Graph graph) {
    try {
      // Another node may be adding a log, which it does after it has stored the layout with that.
      List<String> names = Log.namesIn(journal, graph.name());
      if (!names.isEmpty()) {
        Layout layout = archive.manifestOf(graph.name()).layout();
        Map<String, LogSpec> specs = LogSpec.allOf(graph);
        for (String name : names) {
          Log log = new Log(journal, graph.name(), name);
          LogSpec spec = specs.get(name);
          boolean wasInUse = layout.step(name).isPresent();
          if (spec != null) {
            LogCompatibility.checkKept(log, spec, wasInUse);
          } else if (wasInUse && !graph.dropped().contains(name)) {
            LogCompatibility.checkLeftOut(log);
          }
        }
      }
    } catch (JournalException e) {
      throw Journals.explain(e);
    }
  }

  /** Comes once the pipeline has been accepted. */
  static void eraseDropped(Hosting hosting, Graph graph) {
    Set<String> inUse = LogSpec.allOf(graph).keySet();
    try (BlockingLedgers ledgers = new BlockingLedgers(hosting)) {
      for (String name : Log.namesIn(hosting.journal, graph.name())) {
        if (!inUse.contains(name) && graph.dropped().contains(name)) {
          ledgers.erase(Log.ledgerIdOf(graph.name(), name));
        }
      }
    } catch (JournalException e) {
      // Another node that starts the job may be erasing the same.
      if (e.kind() != JournalException.Kind.FENCED) {
        throw Journals.explain(e);
      }
    }
  }
}
