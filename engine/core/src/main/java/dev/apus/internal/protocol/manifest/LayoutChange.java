package dev.apus.internal.protocol.manifest;

import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.Renames;
import java.util.List;

/**
 * The way from one generation to the next.
 *
 * @param from the stored one, under today's names, and with today's states added
 * @param loads the initial states that the stored one lacks
 */
public record LayoutChange(
    JobLayout from, JobLayout to, Renames renames, List<InitialState> loads) {
  /** The ledgers of one of the old steps, which have the name that it was stored under. */
  public List<String> ledgersOf(String job, StoredStep old) {
    return from.ledgerIds(
        job, Renaming.named(old, renames.oldStep(old.name()), old.stage(), old.states()));
  }
}
