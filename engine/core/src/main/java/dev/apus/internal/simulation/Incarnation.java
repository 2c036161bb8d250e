package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.UnavailableException;
import dev.apus.internal.job.Failure;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.step.CallCount;
import dev.apus.internal.step.KeyEntities;
import dev.apus.internal.step.Setback;
import dev.apus.internal.subtask.Assignment;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Host;
import dev.apus.internal.subtask.Origin;
import dev.apus.internal.subtask.Report;
import dev.apus.internal.subtask.Subtask;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives one production {@link Subtask}, as its actor would. */
final class Incarnation implements Host {
  private static final long LONGEST_SLEEP_MILLIS = 1000;

  private final Application application;
  private final World world;
  private final Address address;
  private final Plan plan;
  private final Consumer<Optional<Failure>> onEnd;
  private final KeyEntities entities;
  private final Subtask subtask;
  private final CallCount returns = new CallCount();
  private Disk.@Nullable Claim claim;
  private boolean alive = true;
  private boolean workIsQueued;
  private boolean hasLetTimePass;
  private long alarmAt = Long.MAX_VALUE;

  Incarnation(
      Application application,
      Assignment assignment,
      Directive directive,
      Consumer<Optional<Failure>> onEnd) {
    this.application = application;
    this.onEnd = onEnd;
    world = application.world;
    address = assignment.address();
    plan = assignment.plan();
    entities = application.newEntities();
    subtask = Subtask.of(assignment, this, directive);
    if (subtask instanceof Origin origin) {
      Disk.Claim own = application.disk.claim(address.ledgerId());
      claim = own;
      own.write(
          own::land,
          this::isAlive,
          () -> {
            origin.claimed(own.sequence);
            readPages(origin, own.records());
          },
          this::crash);
    }
    handle(unused -> {});
  }

  boolean isAlive() {
    return alive && application.isAlive();
  }

  /** Hands the subtask something, and lets it work a little later. */
  void handle(Consumer<Subtask> input) {
    guarded(() -> input.accept(subtask));
    if (!workIsQueued) {
      workIsQueued = true;
      world.soon(this::work);
    }
  }

  /** Nothing is closed, as after {@code kill -9}. */
  void crash() {
    end(Optional.empty());
  }

  void stop() {
    guarded(subtask::close);
    alive = false;
  }

  @Override
  public void send(LaneMessage message) {
    application.send(message, plan);
  }

  @Override
  public void append(byte[] payload, long keepFrom, boolean seal) {
    application.noteWrite(address, payload);
    Disk.Claim held = requireNonNull(claim);
    application.disk.begin(
        address.computation(),
        () ->
            held.write(
                held.append(payload, keepFrom),
                this::isAlive,
                () -> handle(own -> ((Origin) own).appended(world.now())),
                this::crash));
  }

  @Override
  public void report(Report report) {
    application.tellCoordinator(coordination -> coordination.hear(report));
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
      long start = System.currentTimeMillis();
      while (System.currentTimeMillis() == start) {
        LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(200));
      }
    }
  }

  @Override
  public void showOutage(String reason) {
    application.tellCoordinator(coordination -> coordination.hearOfOutage(address, reason));
  }

  @Override
  public void showRecovery(String reason) {
    application.tellCoordinator(coordination -> coordination.hearOfRecovery(address, reason));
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

  @Override
  public long recoveryMillis() {
    return 0;
  }

  @Override
  public boolean isInterruptedByEngine() {
    return false;
  }

  private void readPages(Origin origin, List<LedgerRecord> records) {
    int page = Math.min(records.size(), 1 + world.random.nextInt(50));
    handle(unused -> origin.read(records.subList(0, page), page == records.size(), world.now()));
    if (page < records.size()) {
      world.soon(() -> readPages(origin, records.subList(page, records.size())));
    }
  }

  private void work() {
    workIsQueued = false;
    guarded(
        () -> {
          if (world.crashesNow()) {
            application.strike(address, this);
          } else if (subtask.work(world.now())) {
            handle(unused -> {});
          } else if (subtask.wakeAt() < alarmAt) {
            alarmAt = subtask.wakeAt();
            world.alarm(
                alarmAt,
                this,
                () -> {
                  alarmAt = Long.MAX_VALUE;
                  handle(unused -> {});
                });
          }
        });
  }

  private void guarded(Runnable action) {
    try {
      if (isAlive()) {
        action.run();
      }
    } catch (ApusException | Setback | UnavailableException e) {
      Failure failure = Failure.of(address.toString(), e);
      // Restarts back off, so under a clock that stands still they would only hide the failure.
      end(
          Optional.of(
              world.isStill()
                  ? new Failure(failure.message(), e, Failure.Outlook.FATAL)
                  : failure));
    }
  }

  private void end(Optional<Failure> failure) {
    if (isAlive()) {
      alive = false;
      world.cancelAlarms(this);
      onEnd.accept(failure);
    }
  }
}
