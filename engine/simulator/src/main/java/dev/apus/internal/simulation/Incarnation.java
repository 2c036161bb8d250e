package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.drivers.concurrent.JavaSubtaskThread;
import dev.apus.internal.execution.failure.CallCount;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.execution.step.KeyEntities;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.entity.LiveKeys;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.protocol.ownership.SubtaskSession;
import dev.apus.internal.protocol.subtask.OriginSubtask;
import dev.apus.internal.protocol.subtask.Subtask;
import dev.apus.internal.protocol.subtask.SubtaskHost;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives one production {@link Subtask}, as its actor would. */
final class Incarnation implements SubtaskHost, JavaSubtaskThread {
  private static final long LONGEST_SLEEP_MILLIS = 1000;

  final Address address;
  final SlotEntity slot;
  private final SimulatedNode node;
  private final Simulation simulation;
  private final World world;
  private final Plan plan;
  private final LiveKeys entities;
  private final SubtaskSession session;
  private final Subtask subtask;
  private final CallCount returns = new CallCount();

  /** What has come while it was waiting inside a call. */
  private final Queue<Runnable> mailbox = new ArrayDeque<>();

  private @Nullable SimulatedLedger ledger;
  private boolean alive = true;
  private boolean isBusy;

  /** Whether a call was broken off, after which nothing more may run. */
  private boolean isKilled;

  private boolean workIsQueued;
  private boolean hasLetTimePass;
  private long alarmAt = Long.MAX_VALUE;

  Incarnation(SlotEntity slot, SubtaskCommand.Start command, Peer coordinator) {
    this.slot = slot;
    node = slot.node;
    world = slot.world;
    simulation = node.cluster.simulation;
    address = command.to();
    plan = command.manifest().layout().plan(node.job.graph);
    entities = slot.keys.forIncarnation(address, simulation.conditions.liveKeys());
    session =
        new SubtaskSession(
            node.job,
            address,
            coordinator,
            next -> {
              simulation.ownership.reads(this);
              requireNonNull(ledger).receive(next);
            });
    subtask =
        Subtask.of(
            command.manifest().specOf(plan, address, simulation.conditions.limits()),
            this,
            command.directive());
    if (subtask instanceof OriginSubtask origin) {
      simulation.ownership.claims(this);
      ledger =
          new SimulatedLedger(
              node.cluster,
              address.ledgerId(),
              this::isAlive,
              () -> {},
              notice -> handle(unused -> session.receive(origin, notice, world.now())));
    }
    queueWork();
  }

  boolean isAlive() {
    return alive && node.isAlive();
  }

  void receive(ControlMessage message, Peer sender) {
    handle(unused -> session.receive(subtask, message, sender, world.now()));
  }

  /** Hands the subtask something, and lets it work a little later. */
  void handle(Consumer<Subtask> input) {
    run(
        () -> {
          input.accept(subtask);
          queueWork();
        });
  }

  /** Nothing is closed, as after {@code kill -9}. */
  void crash() {
    end(Optional.empty());
  }

  void stop() {
    if (!isBusy) {
      run(subtask::close);
    }
    alive = false;
  }

  /** Lets the rest of the world go on while this one is inside a call. */
  void waitUntil(BooleanSupplier condition) {
    simulation.runWithin(() -> !isAlive() || node.isFrozen() || condition.getAsBoolean());
    if (!isAlive() || node.isFrozen()) {
      // The calls of others are beneath this one on the stack, and cannot wait for a thaw.
      node.run(this::crash);
      throw new Killed();
    }
  }

  @Override
  public void send(LaneMessage sent) {
    LaneMessage message =
        sent instanceof LaneMessage.Batch batch ? simulation.interceptor.carry(batch, plan) : sent;
    if (!simulation.interceptor.isDropped(message)) {
      node.cluster.sendOnLane(node, message);
    }
  }

  @Override
  public void append(byte[] payload, long keepFrom, boolean seal) {
    simulation.interceptor.write(
        address, payload, () -> session.append(new Ledger.Append(payload, keepFrom, seal)));
  }

  @Override
  public void report(SubtaskReport report) {
    session.tell(new ControlMessage.Report(report));
  }

  @Override
  public String node() {
    return "simulated";
  }

  @Override
  public SpillStore newSpillStore() {
    return new MemorySpill();
  }

  @Override
  public KeyEntities entities() {
    return entities;
  }

  /** Shows up code that reads the real clock. It costs a millisecond, so it is done once. */
  @Override
  public void letTimePass() {
    if (world.isStill() && !hasLetTimePass) {
      hasLetTimePass = true;
      JavaSubtaskThread.awaitNextMillisecond();
    }
  }

  @Override
  public void showOutage(String reason) {
    session.tell(new ControlMessage.Waiting(address, reason));
  }

  @Override
  public void showRecovery(String reason) {
    session.tell(new ControlMessage.Recovered(address, reason));
  }

  /** No time passes in a call, so a wait is a few tries at once, and then a restart. */
  @Override
  public boolean sleep(long millis) {
    return millis < LONGEST_SLEEP_MILLIS;
  }

  @Override
  public CallCount returns() {
    return returns;
  }

  /** This follows each call of users' code. */
  @Override
  public boolean clearInterrupt() {
    if (slot.keys.isOffItsThread()) {
      throw new AssertionError("A key of " + address + " was called on another thread");
    }
    return JavaSubtaskThread.super.clearInterrupt();
  }

  @Override
  public long recoveryMillis() {
    return 0;
  }

  @Override
  public boolean isInterruptedByEngine() {
    return false;
  }

  private void queueWork() {
    if (!workIsQueued) {
      workIsQueued = true;
      world.soon(() -> run(this::work));
    }
  }

  private void work() {
    workIsQueued = false;
    if (world.crashesNow()) {
      queueWork();
      node.cluster.faults.strike(this);
    } else if (subtask.work(world.now())) {
      queueWork();
    } else if (subtask.wakeAt() < alarmAt) {
      alarmAt = subtask.wakeAt();
      world.alarm(alarmAt, this, () -> handle(unused -> alarmAt = Long.MAX_VALUE));
    }
  }

  private void run(Runnable action) {
    node.run(
        () -> {
          mailbox.add(action);
          while (!isBusy && isAlive() && !mailbox.isEmpty()) {
            guarded(mailbox.remove());
          }
        });
  }

  private void guarded(Runnable action) {
    isBusy = true;
    try {
      node.cluster.runAs(this, action);
    } catch (Killed killed) {
      mailbox.clear();
      isKilled = true;
    } catch (ApusException | RetryableFailure | UnavailableException | JournalException e) {
      FailureReport failure = session.failureOf(e);
      // Restarts back off, so under a clock that stands still they would only hide the failure.
      end(
          Optional.of(
              world.isStill()
                  ? new FailureReport(failure.message(), e, FailureReport.Outlook.FATAL)
                  : failure));
    } finally {
      isBusy = isKilled;
    }
  }

  private void end(Optional<FailureReport> failure) {
    if (isAlive()) {
      alive = false;
      world.cancelAlarms(this);
      slot.ended(this, failure);
    }
  }
}
