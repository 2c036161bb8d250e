package dev.apus.internal.simulation;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a node which has been written off does no work in a subtask's ledger that it claims
 * afterwards, unless it has won the manifest too.
 */
final class OwnershipAudit {
  private final Set<SimulatedNode> writtenOff = new HashSet<>();
  private final Set<Incarnation> barred = new HashSet<>();
  private @Nullable SimulatedNode manifestOwner;

  void writtenOff(SimulatedNode node) {
    writtenOff.add(node);
  }

  void claimedManifest(SimulatedNode node) {
    manifestOwner = node;
    barred.removeIf(incarnation -> incarnation.slot.node.equals(node));
  }

  void claims(Incarnation incarnation) {
    SimulatedNode node = incarnation.slot.node;
    if (writtenOff.contains(node) && !node.equals(manifestOwner)) {
      barred.add(incarnation);
    }
  }

  void reads(Incarnation incarnation) {
    if (barred.contains(incarnation)) {
      throw new AssertionError(
          incarnation.address + " was started on a node that no longer owns the job");
    }
  }
}
