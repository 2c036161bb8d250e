package dev.apus.internal.subtask;

import dev.apus.JobStatus.Rejection;
import dev.apus.internal.commit.EpochLog;
import dev.apus.internal.commit.Move;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.step.Chain;
import dev.apus.internal.store.StateStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Swift map with state and a Transform share: an operator, open epochs, and queries. */
abstract class StatefulSubtask extends Origin {
  private static final long PASSIVATION_MILLIS = 10_000;

  final Operator operator;
  final Queries queries;
  private boolean epochIsOpen;
  private long epochOpenedAt;
  private long passivateAt;

  StatefulSubtask(Assignment assignment, Host host, Directive directive) {
    super(assignment, host, directive);
    operator = new Operator(assignment, host, newChain(), intake, tally);
    queries = new Queries(operator.access(), operator.store.cells(), operator.keyed);
  }

  @Override
  public final void ask(Query query) {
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
  final List<Rejection> rejections() {
    return operator.chain.rejections().latest();
  }

  /** Does a new unit of work in the open epoch, if there is one to do and room for it. */
  final @Nullable Move move(long now, Chain.Batches out) {
    passivateIdleKeys(now);
    operator.store.cells().fitBudget();
    // An epoch only gets old while the one before it is being written.
    if (isBlocked() || (epochIsOpen && now - epochOpenedAt >= limits.epochMillis())) {
      return null;
    }
    operator.store.cells().workIn(epoch + 1);
    Move move = operator.next(now, directive.isRunning(), out);
    if (move != null && isSinkFull()) {
      operator.shrinkUnits();
    }
    if (move == null) {
      wakeBy(operator.nextDueAt(directive.isRunning()));
    } else if (!epochIsOpen) {
      epochIsOpen = true;
      epochOpenedAt = now;
    }
    return move;
  }

  final boolean isEpochToEnd(boolean moved, long now) {
    return epochIsOpen && isTimeToCommit(moved, epochOpenedAt, now);
  }

  final boolean isEpochOpen() {
    return epochIsOpen;
  }

  final EpochLog endEpoch(byte[] content) {
    epochIsOpen = false;
    queries.epochEnded(++epoch);
    return new EpochLog(epoch, distributor.made(), content);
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
