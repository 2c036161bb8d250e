package dev.apus.internal.drivers.actor;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.concurrent.JavaSubtaskThread;
import dev.apus.internal.execution.failure.CallCount;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.execution.step.KeyEntities;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.entity.LiveKeys;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.protocol.ownership.SubtaskSession;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.OriginSubtask;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.protocol.subtask.Subtask;
import dev.apus.internal.protocol.subtask.SubtaskHost;
import dev.apus.internal.protocol.subtask.SubtaskLimits;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.protocol.subtask.SubtaskSpec;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.LaneMessage;
import java.time.Duration;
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
final class SubtaskActor extends ExtensibleBehavior<SubtaskActor.SubtaskMessage>
    implements SubtaskHost, JavaSubtaskThread {
  static final Props DISPATCHER = DispatcherSelector.fromConfig("apus.subtask-dispatcher");

  private static final Logger LOG = LoggerFactory.getLogger(SubtaskActor.class);
  private static final int SPARE_MAILBOX_ROOM = 8192;

  sealed interface SubtaskMessage {}

  /** Comes through the {@link BoundedMailbox}, which may drop it. */
  sealed interface Repeatable extends SubtaskMessage
      permits OnLane,
          FromCoordinator,
          Ask,
          WakeSource,
          PrepareHandOver,
          RemoteMessage.Packed,
          RemoteMessage.Asked {}

  record OnLane(LaneMessage message) implements Repeatable {}

  record FromCoordinator(ControlMessage message, Peer sender) implements Repeatable {}

  record Ask(StateQuery query) implements Repeatable {}

  record PrepareHandOver(long until, Runnable whenReady) implements Repeatable {}

  enum WakeSource implements Repeatable {
    INSTANCE
  }

  private record FromLedger(Ledger.Notice notice) implements SubtaskMessage {}

  private enum Reminder implements SubtaskMessage {
    WORK,
    WAKE
  }

  private final ActorRef<SubtaskMessage> self;
  private final NodeContext nodeContext;
  private final LocalJob job;
  private final Address address;
  private final SubtaskEntity.ShardContext place;
  private final Alarm alarm;
  private final LiveKeys liveKeys;
  private final LaneSerializer serializer;
  private final RemoteQueryHandler remoteQueries;
  private final BoundedMailbox mailbox;
  private final Watchdog watchdog;
  private final SubtaskSession session;
  private final Subtask subtask;
  private @Nullable ActorRef<Ledger.Command> ledger;

  private boolean workIsQueued;

  private SubtaskActor(
      ActorContext<SubtaskMessage> context,
      NodeContext nodeContext,
      LocalJob job,
      SubtaskSpec spec,
      Directive directive,
      SubtaskEntity.ShardContext place,
      Peer coordinator) {
    self = context.getSelf();
    this.nodeContext = nodeContext;
    this.job = job;
    this.place = place;
    session =
        new SubtaskSession(
            job, spec.address(), coordinator, command -> requireNonNull(ledger).tell(command));
    address = spec.address();
    alarm = new Alarm(nodeContext.timer, () -> self.tell(Reminder.WAKE));
    liveKeys =
        new LiveKeys(
            address,
            new KeyEntity.InShard(place),
            nodeContext.liveKeys,
            nodeContext.settings.liveKeys());
    serializer = new LaneSerializer(spec.plan());
    remoteQueries = new RemoteQueryHandler(nodeContext.transport, spec.stage().head());
    watchdog = new Watchdog(nodeContext, address, this::reportStall);
    watchdog.tick();
    try {
      subtask = Subtask.of(spec, this, directive);
    } catch (RuntimeException | Error e) {
      watchdog.stop();
      throw e;
    }
    watchdog.tick();
    mailbox =
        new BoundedMailbox(
            context.getSelf(),
            SPARE_MAILBOX_ROOM + 2 * spec.limits().credit() * subtask.laneCount());
    if (subtask instanceof OriginSubtask) {
      ledger =
          context.spawn(
              Ledger.create(
                  nodeContext.journal,
                  address.ledgerId(),
                  context.messageAdapter(Ledger.Notice.class, FromLedger::new)),
              "ledger");
      context.watchWith(ledger, new FromLedger(NodeContext.ledgerStopped(address.ledgerId())));
    }
    nodeContext.mailboxes.put(address, mailbox);
    queueWork();
  }

  static Behavior<SubtaskMessage> create(
      NodeContext nodeContext,
      LocalJob job,
      SubtaskCommand.Start start,
      SubtaskEntity.ShardContext place,
      Peer coordinator) {
    return Behaviors.setup(
        context -> {
          try {
            Plan plan = start.manifest().layout().plan(job.graph);
            SubtaskLimits limits = SubtaskLimits.of(nodeContext.settings, plan, nodeContext.memory);
            SubtaskSpec spec = start.manifest().specOf(plan, start.to(), limits);
            return new SubtaskActor(
                context, nodeContext, job, spec, start.directive(), place, coordinator);
          } catch (Throwable e) {
            return fail(place, FailureReport.of(start.to().toString(), e));
          } finally {
            // Setting a step up is users' code too.
            Thread.interrupted();
          }
        });
  }

  @Override
  public Behavior<SubtaskMessage> receive(
      TypedActorContext<SubtaskMessage> context, SubtaskMessage command) {
    mailbox.admitInterrupts();
    watchdog.tick();
    try {
      handle(command, nodeContext.clock.now());
      return this;
    } catch (Throwable e) {
      return fail(place, session.failureOf(e));
    } finally {
      watchdog.tick();
      mailbox.shutOutInterrupts();
    }
  }

  @Override
  public Behavior<SubtaskMessage> receiveSignal(
      TypedActorContext<SubtaskMessage> context, Signal signal) {
    return signal instanceof PostStop ? close() : Behaviors.unhandled();
  }

  @Override
  public void send(LaneMessage message) {
    NoInline.run(
        () ->
            nodeContext.deliver(
                message.recipient(), new OnLane(message), () -> serializer.pack(message)));
  }

  @Override
  public void append(byte[] payload, long keepFrom, boolean seal) {
    // What interrupted code did, such as making a dead letter of its record, must not count.
    if (!mailbox.isInterrupted()) {
      session.append(new Ledger.Append(payload, keepFrom, seal));
    }
  }

  @Override
  public void report(SubtaskReport report) {
    session.tell(new ControlMessage.Report(report));
  }

  @Override
  public String node() {
    return nodeContext.membership.self().address();
  }

  @Override
  public long oldestBackup() {
    return job.oldestBackup();
  }

  @Override
  public SpillStore newSpillStore() {
    return nodeContext.journal.newSpillStore();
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
    JavaSubtaskThread.awaitNextMillisecond();
  }

  @Override
  public void showOutage(String reason) {
    watchdog.returns.increment();
    session.tell(new ControlMessage.Waiting(address, reason));
  }

  @Override
  public void showRecovery(String reason) {
    session.tell(new ControlMessage.Recovered(address, reason));
  }

  @Override
  public boolean sleep(long millis) {
    BooleanSupplier isEnding = () -> place.isStopping().getAsBoolean() || isInterruptedByEngine();
    return !Futures.holdsWithin(isEnding, Duration.ofMillis(millis)) && !isInterruptedByEngine();
  }

  @Override
  public long recoveryMillis() {
    return session.recoveryMillis();
  }

  @Override
  public boolean isInterruptedByEngine() {
    return mailbox.isInterrupted();
  }

  /** Work is a message to itself, so that it comes after all that has arrived in the meantime. */
  private void handle(SubtaskMessage command, long now) {
    if (command == Reminder.WORK) {
      workIsQueued = false;
      if (!NoInline.call(() -> subtask.work(now))) {
        alarm.set(subtask.wakeAt(), now);
        return;
      }
    } else if (command == Reminder.WAKE) {
      alarm.rang();
    } else if (command instanceof FromLedger fromLedger) {
      NoInline.run(() -> session.receive((OriginSubtask) subtask, fromLedger.notice, now));
    } else {
      mailbox.taken();
      take((Repeatable) command, now);
    }
    queueWork();
  }

  private void take(Repeatable message, long now) {
    if (message instanceof OnLane onLane) {
      NoInline.run(() -> subtask.receive(onLane.message, now));
    } else if (message instanceof FromCoordinator control) {
      session.receive(subtask, control.message, control.sender, now);
    } else if (message instanceof PrepareHandOver pack) {
      subtask.prepareHandOver(pack.until, pack.whenReady);
    } else if (message instanceof Ask ask) {
      if (session.mayAnswer(subtask, now)) {
        subtask.ask(ask.query);
      }
    } else if (message instanceof RemoteMessage.Packed packed) {
      subtask.receive(serializer.unpack(packed), now);
    } else if (message instanceof RemoteMessage.Asked asked) {
      if (session.mayAnswer(subtask, now)) {
        remoteQueries.take(asked, now).ifPresent(subtask::ask);
      }
    } else {
      subtask.wakeSource();
    }
  }

  /** Runs on the watchdog's thread. */
  private void reportStall(String message) {
    session.tell(new ControlMessage.Stalled(address, message));
  }

  private void queueWork() {
    if (!workIsQueued) {
      workIsQueued = true;
      NoInline.run(() -> self.tell(Reminder.WORK));
    }
  }

  private Behavior<SubtaskMessage> close() {
    alarm.cancel();
    watchdog.stop();
    nodeContext.mailboxes.remove(address, mailbox);
    liveKeys.passivateAll();
    mailbox.admitInterrupts();
    try {
      subtask.close();
    } catch (Throwable e) {
      LOG.warn("{} did not close cleanly. {}", address, e.getMessage());
    } finally {
      mailbox.shutOutInterrupts();
    }
    return this;
  }

  private static Behavior<SubtaskMessage> fail(
      SubtaskEntity.ShardContext place, FailureReport failure) {
    place.entity().tell(new SubtaskEntity.SubtaskFailed(failure));
    return Behaviors.stopped();
  }
}
