package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * The only writer of a durable sequence of records: an event-sourced actor, and a child of its
 * owner.
 *
 * <p>Each incarnation first claims the ledger, which shuts out all earlier ones. Its owner then
 * reads page by page, and then appends, one record at a time. Commands are served in order, and
 * each gets one {@link Notice}.
 */
public final class Ledger {
  private Ledger() {}

  public static Behavior<Command> create(Journal journal, String id, ActorRef<Notice> owner) {
    Behavior<Command> ledger =
        Behaviors.setup(context -> new LedgerBehavior(context, journal, id, owner));
    // The owner has been told, and decides what is worth logging.
    return Behaviors.supervise(ledger)
        .onFailure(JournalException.class, SupervisorStrategy.stop().withLoggingEnabled(false));
  }

  public sealed interface Command permits ReadMore, Append, Erase, LedgerBehavior.Fetched {}

  /** Asks for the next {@link Replayed} of what was stored before the claim. */
  public record ReadMore() implements Command {}

  /**
   * Stores one record, in one write. Answered with {@link Appended}.
   *
   * @param payload not copied, so it must not change until the answer
   * @param keepFrom the lowest sequence number that the owner still needs, at most this record's
   *     own. It never falls: a lower value than before, such as 0, changes nothing
   * @param seal whether the answer also waits until the loss of this record would be detected
   */
  public record Append(byte[] payload, long keepFrom, boolean seal) implements Command {}

  /** Deletes every record for good, and takes a sequence number. Answered with {@link Erased}. */
  public record Erase() implements Command {}

  public sealed interface Notice {}

  /** Sent first, once the claim is durable. The next record gets {@code sequence + 1}. */
  public record Claimed(long sequence) implements Notice {}

  /**
   * About a megabyte of records, oldest first, from the latest durable {@code keepFrom}. Only the
   * last page can be empty.
   */
  public record Replayed(List<LedgerRecord> records, boolean last) implements Notice {}

  /** The record is synced. */
  public record Appended(long sequence) implements Notice {}

  public record Erased() implements Notice {}

  /** The ledger stops. Whether a write in flight was stored, only the next incarnation can tell. */
  public record Failed(JournalException cause) implements Notice {}
}
