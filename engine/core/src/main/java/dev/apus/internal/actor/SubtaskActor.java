package dev.apus.internal.actor;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.concurrent.Futures;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Order;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.state.Boundary;
import dev.apus.internal.step.CallCount;
import dev.apus.internal.step.KeyEntities;
import dev.apus.internal.subtask.Assignment;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Host;
import dev.apus.internal.subtask.Limits;
import dev.apus.internal.subtask.Origin;
import dev.apus.internal.subtask.Query;
import dev.apus.internal.subtask.Report;
import dev.apus.internal.subtask.Subtask;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One incarnation of a subtask, on a thread of its own, with its ledger as its child. */
final class SubtaskActor extends ExtensibleBehavior<SubtaskActor.Command> implements Host {
  static final Props DISPATCHER = DispatcherSelector.fromConfig("apus.subtask-dispatcher");

  private static final Logger LOG = LoggerFactory.getLogger(SubtaskActor.class);
  private static final int SPARE_MAILBOX_ROOM = 8192;

  sealed interface Command {}

  /** Comes through the {@link Mailslot}, which may drop it. */
  sealed interface Repeatable extends Command
      permits OnLane, Direct, Ask, Nudge, PackUp, Letter.Packed, Letter.Asked, Letter.Vouched {}

  record OnLane(LaneMessage message) implements Repeatable {}

  record Direct(Directive directive, ActorRef<EntityMessage> coordinator) implements Repeatable {}

  record Ask(Query query) implements Repeatable {}

  record PackUp(long until, Runnable whenPacked) implements Repeatable {}

  enum Nudge implements Repeatable {
    INSTANCE
  }

  private record FromLedger(Ledger.Notice notice) implements Command {}

  private enum Prompt implements Command {
    WORK,
    WAKE
  }

  private final ActorRef<Command> self;
  private final Hosting hosting;
  private final Address address;
  private final SubtaskEntity.Place place;
  private final Alarm alarm;
  private final LiveKeys liveKeys;
  private final LanePacker packer;
  private final QuestionDesk desk;
  private final Mailslot mailslot;
  private final Watchdog watchdog;
  private final Subtask subtask;
  private @Nullable ActorRef<Ledger.Command> ledger;
  private volatile ActorRef<EntityMessage> coordinator;
  private boolean workIsQueued;
  private long readingSince;
  private long recoveryMillis;

  /** A claim that the coordinator has yet to vouch for, or 0. */
  private long doubtedClaim;

  private SubtaskActor(
      ActorContext<Command> context,
      Hosting hosting,
      Assignment assignment,
      Directive directive,
      SubtaskEntity.Place place,
      ActorRef<EntityMessage> coordinator) {
    self = context.getSelf();
    this.hosting = hosting;
    this.place = place;
    this.coordinator = coordinator;
    address = assignment.address();
    alarm = new Alarm(hosting.timer, () -> self.tell(Prompt.WAKE));
    liveKeys = new LiveKeys(hosting, address, place);
    packer = new LanePacker(assignment.plan());
    desk = new QuestionDesk(hosting.post, assignment.stage().head());
    watchdog = new Watchdog(hosting, address, this::reportStall);
    watchdog.tick();
    try {
      subtask = Subtask.of(assignment, this, directive);
    } catch (RuntimeException | Error e) {
      watchdog.stop();
      throw e;
    }
    watchdog.tick();
    mailslot =
        new Mailslot(
            context.getSelf(),
            SPARE_MAILBOX_ROOM + 2 * assignment.limits().credit() * subtask.laneCount());
    if (subtask instanceof Origin) {
      ledger =
          context.spawn(
              Ledger.create(
                  hosting.journal,
                  address.ledgerId(),
                  context.messageAdapter(Ledger.Notice.class, FromLedger::new)),
              "ledger");
      context.watchWith(ledger, new FromLedger(Hosting.ledgerStopped(address.ledgerId())));
    }
    hosting.mailslots.put(address, mailslot);
    queueWork();
  }

  static Behavior<Command> create(
      Hosting hosting,
      Graph graph,
      Order.Start start,
      SubtaskEntity.Place place,
      ActorRef<EntityMessage> coordinator) {
    return Behaviors.setup(
        context -> {
          try {
            Plan plan = start.manifest().layout().plan(graph);
            Limits limits = Limits.of(hosting.settings, plan, hosting.memory);
            Assignment assignment = start.manifest().assignment(plan, start.to(), limits);
            return new SubtaskActor(
                context, hosting, assignment, start.directive(), place, coordinator);
          } catch (Throwable e) {
            return fail(place, start.to(), e);
          } finally {
            // Setting a step up is users' code too.
            Thread.interrupted();
          }
        });
  }

  @Override
  public Behavior<Command> receive(TypedActorContext<Command> context, Command command) {
    mailslot.admitInterrupts();
    watchdog.tick();
    try {
      handle(command, hosting.clock.now());
      return this;
    } catch (Throwable e) {
      return fail(place, address, e);
    } finally {
      watchdog.tick();
      mailslot.shutOutInterrupts();
    }
  }

  @Override
  public Behavior<Command> receiveSignal(TypedActorContext<Command> context, Signal signal) {
    return signal instanceof PostStop ? close() : Behaviors.unhandled();
  }

  @Override
  public void send(LaneMessage message) {
    if (hosting.network.test(message)) {
      Boundary.run(
          () ->
              hosting.deliver(
                  message.recipient(), new OnLane(message), () -> packer.pack(message)));
    }
  }

  @Override
  public void append(byte[] payload, long keepFrom, boolean seal) {
    // What interrupted code did, such as making a dead letter of its record, must not count.
    if (!mailslot.isInterrupted()) {
      requireNonNull(ledger).tell(new Ledger.Append(payload, keepFrom, seal));
    }
  }

  @Override
  public void report(Report report) {
    hosting.post.tell(coordinator, new Letter.Reported(report));
  }

  @Override
  public String node() {
    return hosting.roster.self().address();
  }

  @Override
  public SpillStore newSpillStore() {
    return hosting.journal.newSpillStore();
  }

  @Override
  public KeyEntities entities() {
    return liveKeys;
  }

  @Override
  public CallCount returns() {
    return watchdog.returns;
  }

  @Override
  public void enter(String step) {
    watchdog.enter(step);
  }

  @Override
  public void letTimePass() {
    long start = System.currentTimeMillis();
    while (System.currentTimeMillis() == start) {
      LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(200));
    }
  }

  @Override
  public void showOutage(String reason) {
    watchdog.returns.increment();
    hosting.post.tell(coordinator, new Letter.Waiting(address, reason));
  }

  @Override
  public void showRecovery(String reason) {
    hosting.post.tell(coordinator, new Letter.Recovered(address, reason));
  }

  @Override
  public boolean sleep(long millis) {
    BooleanSupplier isEnding = () -> place.isStopping().getAsBoolean() || isInterruptedByEngine();
    return !Futures.holdsWithin(isEnding, Duration.ofMillis(millis)) && !isInterruptedByEngine();
  }

  @Override
  public long recoveryMillis() {
    return recoveryMillis;
  }

  @Override
  public boolean isInterruptedByEngine() {
    return mailslot.isInterrupted();
  }

  /** Work is a message to itself, so that it comes after all that has arrived in the meantime. */
  private void handle(Command command, long now) {
    if (command == Prompt.WORK) {
      workIsQueued = false;
      if (!Boundary.call(() -> subtask.work(now))) {
        alarm.set(subtask.wakeAt(), now);
        return;
      }
    } else if (command == Prompt.WAKE) {
      alarm.rang();
    } else if (command instanceof FromLedger fromLedger) {
      Boundary.run(() -> hear(fromLedger.notice, (Origin) subtask, now));
    } else {
      mailslot.taken();
      take((Repeatable) command, now);
    }
    queueWork();
  }

  private void take(Repeatable message, long now) {
    if (message instanceof OnLane onLane) {
      Boundary.run(() -> subtask.receive(onLane.message, now));
    } else if (message instanceof Direct direct) {
      coordinator = direct.coordinator;
      subtask.direct(direct.directive);
      askToVouch();
    } else if (message instanceof Letter.Vouched vouched) {
      if (vouched.token() == doubtedClaim) {
        beginReading();
      }
    } else if (message instanceof PackUp pack) {
      subtask.packUp(pack.until, pack.whenPacked);
    } else if (message instanceof Ask ask) {
      subtask.ask(ask.query);
    } else if (message instanceof Letter.Packed packed) {
      subtask.receive(packer.unpack(packed), now);
    } else if (message instanceof Letter.Asked asked) {
      subtask.ask(desk.take(asked, now));
    } else {
      subtask.nudge();
    }
  }

  private void hear(Ledger.Notice notice, Origin origin, long now) {
    if (notice instanceof Ledger.Appended) {
      origin.appended(now);
    } else if (notice instanceof Ledger.Claimed claimed) {
      origin.claimed(claimed.sequence());
      if (hosting.isShared()) {
        doubtedClaim = claimed.sequence();
        askToVouch();
      } else {
        beginReading();
      }
    } else if (notice instanceof Ledger.Page page) {
      if (!page.last()) {
        requireNonNull(ledger).tell(new Ledger.ReadMore());
      }
      recoveryMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - readingSince);
      origin.read(page.records(), page.last(), now);
    } else if (notice instanceof Ledger.Failed failed) {
      throw failed.cause();
    }
  }

  /**
   * The order to start may be from before this node was frozen, and the job drained or rescaled
   * without it. A claim succeeds all the same, so it is not enough to go on.
   */
  private void askToVouch() {
    if (doubtedClaim != 0) {
      hosting.post.tell(coordinator, new Letter.Vouch(doubtedClaim, place.entity()));
    }
  }

  /** Runs on the watchdog's thread. */
  private void reportStall(String message) {
    hosting.post.tell(coordinator, new Letter.Stalled(address, message));
  }

  private void beginReading() {
    doubtedClaim = 0;
    readingSince = System.nanoTime();
    requireNonNull(ledger).tell(new Ledger.ReadMore());
  }

  private void queueWork() {
    if (!workIsQueued) {
      workIsQueued = true;
      Boundary.run(() -> self.tell(Prompt.WORK));
    }
  }

  private Behavior<Command> close() {
    alarm.cancel();
    watchdog.stop();
    hosting.mailslots.remove(address, mailslot);
    liveKeys.passivateAll();
    mailslot.admitInterrupts();
    try {
      subtask.close();
    } catch (Throwable e) {
      LOG.warn("{} did not close cleanly. {}", address, e.getMessage());
    } finally {
      mailslot.shutOutInterrupts();
    }
    return this;
  }

  private static Behavior<Command> fail(
      SubtaskEntity.Place place, Address address, Throwable cause) {
    place.entity().tell(new SubtaskEntity.Failed(Failure.of(address.toString(), cause)));
    return Behaviors.stopped();
  }
}
