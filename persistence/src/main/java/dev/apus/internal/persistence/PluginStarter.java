package dev.apus.internal.persistence;

import org.apache.pekko.Done;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.persistence.typed.javadsl.CommandHandler;
import org.apache.pekko.persistence.typed.javadsl.Effect;
import org.apache.pekko.persistence.typed.javadsl.EventHandler;

/**
 * Has Pekko start a journal's plugin, writes nothing, and stops. Otherwise that waits for a node's
 * first ledger, and so delays the work that the node takes over.
 */
public final class PluginStarter extends UnreplayedBehavior<Done, Done> {
  private PluginStarter(Journal journal) {
    super(journal, "plugin-starter");
  }

  public static Behavior<Done> create(Journal journal) {
    return Behaviors.setup(
        context -> {
          context.getSelf().tell(Done.done());
          return new PluginStarter(journal);
        });
  }

  @Override
  public Done emptyState() {
    return Done.done();
  }

  @Override
  public CommandHandler<Done, JournalEntry, Done> commandHandler() {
    return (state, command) -> Effect().stop();
  }

  @Override
  public EventHandler<Done, JournalEntry> eventHandler() {
    return (state, entry) -> state;
  }
}
