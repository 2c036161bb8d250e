package dev.apus.internal.protocol.subtask;

import dev.apus.JobStatus.Rejection;
import dev.apus.internal.execution.commit.EpochRecord;
import dev.apus.internal.execution.commit.WorkUnit;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.execution.store.StateStore;
import dev.apus.internal.sharding.Watermark;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Swift map with state and a Transform share: an operator, open epochs, and queries. */
abstract class StatefulSubtask extends OriginSubtask {
  private static final long PASSIVATION_MILLIS = 10_000;

  final StatefulOperator operator;
  final PendingQueries queries;
  private boolean epochIsOpen;
  private long epochOpenedAt;
  private long passivateAt;

  StatefulSubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
    operator = new StatefulOperator(spec, host, newChain(), laneReceiver, counters);
    queries =
        new PendingQueries(
            spec.plan().generation(), operator.access(), operator.store.cells(), operator.keyed);
  }

  @Override
  public final void ask(StateQuery query) {
    queries.add(query);
  }

  @Override
  final void closeSteps() {
    try {
      operator.chain.close();
    } finally {
      operator.store.close();
    }
  }

  @Override
  final StateStore store() {
    return operator.store;
  }

  @Override
  final long bufferedBytes() {
    return operator.bufferedBytes();
  }

  @Override
  final Watermark watermark() {
    return operator.watermark();
  }

  @Override
  final boolean hasEmittedLoad() {
    return !isReplaying() && !operator.hasUrgentWork(directive);
  }

  @Override
  final List<Rejection> rejections() {
    return operator.chain.rejections().latest();
  }

  /** Does a new unit of work in the open epoch, if there is one to do and room for it. */
  final @Nullable WorkUnit unit(long now, StepChain.Batches out) {
    passivateIdleKeys(now);
    operator.store.cells().fitBudget();
    // An epoch only gets old while the one before it is being written.
    if (isBlocked() || (epochIsOpen && now - epochOpenedAt >= limits.epochMillis())) {
      return null;
    }
    operator.store.cells().workIn(epoch + 1);
    WorkUnit unit = operator.next(now, directive, out);
    if (unit != null && isSinkFull()) {
      operator.shrinkUnits();
    }
    if (unit == null) {
      wakeBy(operator.nextDueAt(directive.isRunning()));
    } else if (!epochIsOpen) {
      epochIsOpen = true;
      epochOpenedAt = now;
    }
    return unit;
  }

  final boolean isEpochToEnd(boolean moved, long now) {
    return epochIsOpen && isTimeToCommit(moved, epochOpenedAt, now);
  }

  final boolean isEpochOpen() {
    return epochIsOpen;
  }

  final EpochRecord endEpoch(byte[] content) {
    epochIsOpen = false;
    queries.epochEnded(++epoch);
    return new EpochRecord(epoch, laneSender.made(), content);
  }

  /** Answers the waiting queries from the state as it is now, when that is durable. */
  final void answerQueries(long now) {
    queries.evaluate(epochIsOpen ? epoch + 1 : epoch, now);
  }

  private void passivateIdleKeys(long now) {
    if (host.entities().live() == 0) {
      passivateAt = now + PASSIVATION_MILLIS;
    } else if (hasCome(passivateAt, now)) {
      host.entities().passivateIdle(operator.store.cells()::dropIfUnused);
      passivateAt = now + PASSIVATION_MILLIS;
      wakeBy(passivateAt);
    }
  }
}
