package dev.apus.internal.drivers.journal;

import dev.apus.ApusException;
import dev.apus.internal.persistence.SharedJournal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Opens the journal in a database, with whichever module is there for it. */
public final class Databases {
  private static final String PASSWORD_VARIABLE = "APUS_JOURNAL_PASSWORD";

  private Databases() {}

  /** No message shows the URL, which may hold a password. */
  public static SharedJournal open(String url, Supplier<Optional<String>> password) {
    for (SharedJournal.Provider provider :
        ServiceLoader.load(SharedJournal.Provider.class, Databases.class.getClassLoader())) {
      if (provider.accepts(url)) {
        return Journals.explained(() -> provider.open(url, password));
      }
    }
    throw new ApusException(
        url.startsWith("jdbc:postgresql:")
            ? "A journal in PostgreSQL needs dev.apus:apus-postgres. Add it to the application's dependencies."
            : "The journal's URL is not one of PostgreSQL. Give jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.");
  }

  public static Supplier<Optional<String>> passwordInEnvironment() {
    return () -> Optional.ofNullable(System.getenv(PASSWORD_VARIABLE));
  }

  /** Reads the file each time. While it is being replaced, the last password stands. */
  public static Supplier<Optional<String>> passwordIn(Path file) {
    AtomicReference<String> last = new AtomicReference<>(read(file));
    return () -> {
      try {
        last.set(read(file));
      } catch (ApusException e) {
        LoggerFactory.getLogger(Databases.class).debug("The last password is used", e);
      }
      return Optional.ofNullable(last.get());
    };
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).lines().findFirst().orElse("");
    } catch (IOException e) {
      throw new ApusException("The password file cannot be read (" + e + "). Check its path.", e);
    }
  }
}
