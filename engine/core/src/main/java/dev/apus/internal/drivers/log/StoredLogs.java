package dev.apus.internal.drivers.log;

import static java.util.stream.Collectors.toMap;

import dev.apus.internal.drivers.actor.BlockingLedgers;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.log.LogCompatibility;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a start does about the inboxes, subscriptions and journaled streams that its job has. */
public final class StoredLogs {
  private StoredLogs() {}

  /**
   * Refuses a pipeline that would lose some of them unasked. It changes nothing.
   *
   * @param ledgers those of the job, listed before its manifest was read. Another node may be
   *     adding a log, which it does after it has stored the layout with that
   */
  public static void check(Journal journal, List<String> ledgers, Manifest stored, Graph graph) {
    Map<String, LogSpec> specs = byStoredName(graph);
    for (String ledger : LogReader.namesIn(ledgers, graph.name())) {
      LogReader log = Journals.logOf(journal, graph.name(), ledger);
      String name = nameOf(ledger, stored.storedLogNames());
      LogSpec spec = specs.get(ledger);
      boolean wasInUse = stored.layout().step(name).isPresent();
      if (spec != null) {
        LogCompatibility.checkKept(log, spec, wasInUse);
      } else if (wasInUse && !graph.dropped().contains(name)) {
        LogCompatibility.checkLeftOut(log);
      }
    }
  }

  /** Refuses a pipeline that cannot read what the running build sends and publishes. */
  public static void checkReadable(Journal journal, Graph graph) {
    byStoredName(graph)
        .forEach(
            (ledger, spec) ->
                LogCompatibility.checkReadable(
                    Journals.logOf(journal, graph.name(), ledger), spec));
  }

  /** Comes once the pipeline runs the job. */
  public static void eraseDropped(NodeContext nodeContext, Graph graph) {
    Set<String> inUse = byStoredName(graph).keySet();
    try (BlockingLedgers ledgers = new BlockingLedgers(nodeContext)) {
      for (String ledger : LogReader.namesIn(nodeContext.journal.ledgerIds(), graph.name())) {
        if (!inUse.contains(ledger)
            && graph.dropped().contains(nameOf(ledger, graph.repairs().storedLogNames()))) {
          ledgers.erase(LogReader.ledgerIdOf(graph.name(), ledger));
        }
      }
    } catch (JournalException e) {
      // Another node that starts the job may be erasing the same.
      if (e.kind() != JournalException.Kind.FENCED) {
        throw Journals.explain(e);
      }
    }
  }

  /** The name that the log in a ledger has now. */
  public static String nameOf(String ledger, Map<String, String> storedLogNames) {
    return storedLogNames.keySet().stream()
        .filter(log -> ledger.equals(storedLogNames.get(log)))
        .findAny()
        .orElse(ledger);
  }

  private static Map<String, LogSpec> byStoredName(Graph graph) {
    return LogSpec.allOf(graph).values().stream().collect(toMap(LogSpec::storedName, spec -> spec));
  }
}
