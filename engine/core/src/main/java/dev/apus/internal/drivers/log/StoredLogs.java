package dev.apus.internal.drivers.log;

import dev.apus.internal.drivers.actor.BlockingLedgers;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.archive.JournalView;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.log.LogCompatibility;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.manifest.JobLayout;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a start does about the inboxes, subscriptions and journaled streams that its job has. */
public final class StoredLogs {
  private StoredLogs() {}

  /** Refuses a pipeline that would lose some of them unasked. It changes nothing. */
  public static void check(Journal journal, JournalView archive, Graph graph) {
    try {
      // Another node may be adding a log, which it does after it has stored the layout with that.
      List<String> names = LogReader.namesIn(journal.ledgerIds(), graph.name());
      if (!names.isEmpty()) {
        JobLayout layout = archive.manifestOf(graph.name()).layout();
        Map<String, LogSpec> specs = LogSpec.allOf(graph);
        for (String name : names) {
          LogReader log = Journals.logOf(journal, graph.name(), name);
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
  public static void eraseDropped(NodeContext nodeContext, Graph graph) {
    Set<String> inUse = LogSpec.allOf(graph).keySet();
    try (BlockingLedgers ledgers = new BlockingLedgers(nodeContext)) {
      for (String name : LogReader.namesIn(nodeContext.journal.ledgerIds(), graph.name())) {
        if (!inUse.contains(name) && graph.dropped().contains(name)) {
          ledgers.erase(LogReader.ledgerIdOf(graph.name(), name));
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
