package dev.apus.internal.persistence;

import com.typesafe.config.Config;
import java.time.Duration;
import java.util.Optional;
import org.apache.pekko.actor.typed.BackoffSupervisorStrategy;
import org.apache.pekko.actor.typed.SupervisorStrategy;
import org.apache.pekko.persistence.typed.PersistenceId;
import org.apache.pekko.persistence.typed.javadsl.EventSourcedBehavior;
import org.apache.pekko.persistence.typed.javadsl.Recovery;

/** An actor on a journal's plugin. Pekko recovers only its sequence number, and replays nothing. */
abstract class UnreplayedBehavior<C, S> extends EventSourcedBehavior<C, JournalEntry, S> {
  /**
   * Pekko's default logs a failed recovery with a stack trace, and only a back-off can replace it.
   */
  private static final BackoffSupervisorStrategy STOP_QUIETLY =
      (BackoffSupervisorStrategy)
          SupervisorStrategy.restartWithBackoff(Duration.ofSeconds(1), Duration.ofSeconds(1), 0)
              .withMaxRestarts(0)
              .withLoggingEnabled(false);

  final Journal journal;

  UnreplayedBehavior(Journal journal, String id) {
    super(PersistenceId.ofUniqueId(id), STOP_QUIETLY);
    this.journal = journal;
  }

  @Override
  public String journalPluginId() {
    return journal.pluginId();
  }

  @Override
  public Optional<Config> journalPluginConfig() {
    return Optional.of(journal.config());
  }

  @Override
  public String snapshotPluginId() {
    return "pekko.persistence.no-snapshot-store";
  }

  @Override
  public Recovery recovery() {
    return Recovery.disabled();
  }
}
