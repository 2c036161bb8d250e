package dev.apus.internal.persistence;

import dev.apus.internal.persistence.JournalEntry.Kind;
import dev.apus.internal.persistence.Ledger.Command;
import dev.apus.internal.persistence.Ledger.Notice;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.persistence.typed.JournalPersistFailed;
import org.apache.pekko.persistence.typed.JournalPersistRejected;
import org.apache.pekko.persistence.typed.RecoveryCompleted;
import org.apache.pekko.persistence.typed.RecoveryFailed;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;
import org.apache.pekko.persistence.typed.javadsl.SignalHandler;
import org.jspecify.annotations.Nullable;

/** The actor behind {@link Ledger}. */
final class LedgerBehavior extends UnreplayedBehavior<Command, LedgerBehavior.LedgerState> {
  private static final byte[] NO_PAYLOAD = {};

  /** The header of the last entry that this incarnation wrote. */
  record LedgerState(long sequence, long claimant, long keepFrom) {
    static final LedgerState UNCLAIMED = new LedgerState(0, 0, 0);

    boolean isClaimed() {
      return claimant != 0;
    }
  }

  record Fetched(List<JournalEntry> entries, @Nullable Throwable failure) implements Command {}

  private final ActorContext<Command> context;
  private final String id;
  private final ActorRef<Notice> owner;

  /** Before the claim it covers the last stored entry, and afterwards what the owner may read. */
  private LedgerCursor cursor;

  /** While true, the owner's commands wait in the stash. */
  private boolean fetching = true;

  private boolean failed;

  LedgerBehavior(
      ActorContext<Command> context, Journal journal, String id, ActorRef<Notice> owner) {
    super(journal, id);
    this.context = context;
    this.id = id;
    this.owner = owner;
    this.cursor = new LedgerCursor(id, 0, 0);
  }

  @Override
  public LedgerState emptyState() {
    return LedgerState.UNCLAIMED;
  }

  @Override
  public EventHandler<LedgerState, JournalEntry> eventHandler() {
    return (position, entry) ->
        new LedgerState(entry.sequence(), entry.claimant(), entry.keepFrom());
  }

  @Override
  public CommandHandler<Command, JournalEntry, LedgerState> commandHandler() {
    return newCommandHandlerBuilder()
        .forAnyState()
        .onCommand(Fetched.class, this::onFetched)
        .onCommand(command -> fetching, command -> Effect().stash())
        .onCommand(Ledger.Append.class, this::onAppend)
        .onCommand(Ledger.ReadMore.class, (position, command) -> onReadMore(position))
        .onCommand(Ledger.Erase.class, (position, command) -> onErase(position))
        .build();
  }

  @Override
  public SignalHandler<LedgerState> signalHandler() {
    return newSignalHandlerBuilder()
        .onSignal(RecoveryCompleted.instance(), position -> fetchLastEntry())
        .onSignal(RecoveryFailed.class, (position, signal) -> report(signal.failure()))
        .onSignal(JournalPersistFailed.class, (position, signal) -> abort(signal.failure()))
        .onSignal(JournalPersistRejected.class, (position, signal) -> abort(signal.failure()))
        .build();
  }

  /** The claim has to carry that entry's {@code keepFrom} forward. */
  private void fetchLastEntry() {
    long highest = lastSequenceNumber(context);
    cursor = new LedgerCursor(id, highest, highest);
    fetch();
  }

  private Effect<JournalEntry, LedgerState> onReadMore(LedgerState position) {
    cursor.skipTo(position.keepFrom());
    fetch();
    return Effect().none();
  }

  private void fetch() {
    fetching = true;
    if (cursor.isDone()) {
      context.getSelf().tell(new Fetched(List.of(), null));
    } else {
      context.pipeToSelf(
          journal.fetch(id, cursor.next(), cursor.last(), LedgerCursor.PAGE_BYTES),
          (entries, failure) -> new Fetched(failure == null ? entries : List.of(), failure));
    }
  }

  private Effect<JournalEntry, LedgerState> onFetched(LedgerState position, Fetched fetched) {
    fetching = false;
    if (fetched.failure() != null) {
      return stop(fetched.failure());
    }
    try {
      if (!cursor.isDone()) {
        cursor.advance(fetched.entries());
      }
    } catch (JournalException gap) {
      return stop(gap);
    }
    return position.isClaimed() ? deliver(fetched.entries()) : claim(fetched.entries());
  }

  private Effect<JournalEntry, LedgerState> claim(List<JournalEntry> lastEntry) {
    long highest = cursor.last();
    long keepFrom = lastEntry.isEmpty() ? 0 : lastEntry.get(0).keepFrom();
    long claim = highest + 1;
    cursor = new LedgerCursor(id, keepFrom, highest);
    return Effect()
        .persist(new JournalEntry(Kind.CLAIM, claim, claim, keepFrom, false, NO_PAYLOAD))
        .thenRun(() -> owner.tell(new Ledger.Claimed(claim)))
        .thenUnstashAll();
  }

  private Effect<JournalEntry, LedgerState> deliver(List<JournalEntry> entries) {
    List<LedgerRecord> records = LedgerRecord.among(entries);
    if (records.isEmpty() && !cursor.isDone()) {
      fetch();
      return Effect().none();
    }
    owner.tell(new Ledger.Replayed(records, cursor.isDone()));
    return Effect().unstashAll();
  }

  private Effect<JournalEntry, LedgerState> onAppend(LedgerState position, Ledger.Append append) {
    long sequence = position.sequence() + 1;
    long keepFrom = Math.max(position.keepFrom(), append.keepFrom());
    if (keepFrom > sequence) {
      return stop(
          JournalFailures.refused(
              JournalFailures.ledger(id),
              "refused record " + sequence + ", whose keepFrom " + keepFrom + " is beyond it"));
    }
    return write(
        new JournalEntry(
            Kind.RECORD, sequence, position.claimant(), keepFrom, append.seal(), append.payload()),
        new Ledger.Appended(sequence));
  }

  private Effect<JournalEntry, LedgerState> onErase(LedgerState position) {
    long sequence = position.sequence() + 1;
    return write(
        new JournalEntry(Kind.ERASURE, sequence, position.claimant(), sequence, true, NO_PAYLOAD),
        new Ledger.Erased());
  }

  private Effect<JournalEntry, LedgerState> write(JournalEntry entry, Notice whenDurable) {
    return Effect().persist(entry).thenRun(() -> owner.tell(whenDurable));
  }

  private Effect<JournalEntry, LedgerState> stop(Throwable failure) {
    report(failure);
    return Effect().stop();
  }

  /** Throws before Pekko does, whose own exception would be logged with a stack trace. */
  private void abort(Throwable failure) {
    throw report(failure);
  }

  private JournalException report(Throwable failure) {
    JournalException explained = journal.explain(id, failure);
    // Pekko signals a failed recovery twice.
    if (!failed) {
      failed = true;
      owner.tell(new Ledger.Failed(explained));
    }
    return explained;
  }
}
