package dev.apus;

import dev.apus.internal.drivers.journal.Databases;
import dev.apus.internal.drivers.node.StoredJobs;
import dev.apus.internal.persistence.SharedJournal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A PostgreSQL database that holds a journal, for any number of nodes. It needs {@code
 * dev.apus:apus-postgres}. Apus creates its tables when it first connects. This class is immutable,
 * and holds no connection.
 */
public final class Database {
  private final String url;

  /** A password file is first read when the database is opened. */
  private final Supplier<Supplier<Optional<String>>> passwords;

  private Database(String url, Supplier<Supplier<Optional<String>>> passwords) {
    this.url = url;
    this.passwords = passwords;
  }

  /**
   * The database at a JDBC URL, such as {@code jdbc:postgresql://db:5432/apus?user=apus}. Its
   * password, if it needs one, is in the environment variable {@code APUS_JOURNAL_PASSWORD}.
   */
  public static Database at(String url) {
    return new Database(url, Databases::passwordInEnvironment);
  }

  /**
   * Takes the password from the first line of a file instead, which is read anew for each
   * connection.
   */
  public Database withPasswordFile(Path file) {
    return new Database(url, () -> Databases.passwordIn(file));
  }

  /**
   * Asks the application for the password instead, for each connection and on any thread. An empty
   * answer leaves the login to the URL.
   */
  public Database withPassword(Supplier<Optional<String>> password) {
    return new Database(url, () -> password);
  }

  /**
   * Brings a drained job here from a state folder, whole or not at all: its state, history, inboxes
   * and subscriptions. The folder can still be read, but refuses to run the job from then on.
   *
   * @throws ApusException if the job is not drained, or the database has one of that name
   */
  public void moveIn(Path stateFolder, String job) {
    StoredJobs embedded = StoredJobs.open(stateFolder);
    try (SharedJournal journal = open()) {
      embedded.moveTo(journal, job);
    } finally {
      embedded.close();
    }
  }

  SharedJournal open() {
    return Databases.open(url, passwords.get());
  }
}
