package dev.apus.internal.simulation;

import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sees what subtasks send and write, so that a test can count it, hold it back or lose it. */
final class Interceptor {
  private final BatchAudit audit = new BatchAudit();
  private final Map<String, Simulation.Written> written = new HashMap<>();
  private final List<Runnable> heldWrites = new ArrayList<>();
  private @Nullable String heldStage;
  private Predicate<LaneMessage> dropped = message -> false;
  private boolean encodesBatches;

  void encodeBatches() {
    encodesBatches = true;
  }

  void drop(Predicate<LaneMessage> which) {
    dropped = which;
  }

  void holdWritesOf(String stage) {
    heldStage = stage;
  }

  void releaseWrites() {
    heldStage = null;
    heldWrites.forEach(Runnable::run);
    heldWrites.clear();
  }

  Simulation.Written written(String stage) {
    return written.getOrDefault(stage, new Simulation.Written(0, 0, 0));
  }

  boolean isDropped(LaneMessage message) {
    return dropped.test(message);
  }

  /** What the receiver of a batch is given. */
  LaneMessage.Batch carry(LaneMessage.Batch batch, Plan plan) {
    if (encodesBatches) {
      return Wire.carry(batch, plan);
    }
    // Batches may differ where the user has accepted that.
    if (plan.graph().lossAccepted().isEmpty()) {
      audit.observe(batch);
    }
    return batch;
  }

  /** Begins a write now, or when those of its stage are released. */
  void write(Address address, byte[] payload, Runnable begin) {
    Simulation.Written old = written(address.computation());
    long epochs = Commit.fromBytes(payload).epoch().isPresent() ? 1 : 0;
    written.put(
        address.computation(),
        new Simulation.Written(
            old.epochs() + epochs, old.writes() + 1, old.bytes() + payload.length));
    if (address.computation().equals(heldStage)) {
      heldWrites.add(begin);
    } else {
      begin.run();
    }
  }
}
