package dev.apus.pekko;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import dev.apus.ApusException;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.EmbeddedJournal;
import java.nio.file.Path;

/**
 * Apus's embedded journal, as a Pekko Persistence plugin for the application's own event-sourced
 * entities. Give it a folder of its own, and close it after the actor system has stopped.
 */
public final class EntityJournal implements AutoCloseable {
  private final EmbeddedJournal journal;

  private EntityJournal(EmbeddedJournal journal) {
    this.journal = journal;
  }

  /**
   * Opens the journal in a folder, which is created if need be.
   *
   * @throws ApusException if the folder is in use or damaged
   */
  public static EntityJournal open(Path folder) {
    return new EntityJournal(Journals.in(folder));
  }

  /** Settings that make this an actor system's default journal, until it is closed. */
  public Config config() {
    return journal
        .config()
        .withValue(
            "pekko.persistence.journal.plugin", ConfigValueFactory.fromAnyRef(journal.pluginId()));
  }

  @Override
  public void close() {
    journal.close();
  }
}
