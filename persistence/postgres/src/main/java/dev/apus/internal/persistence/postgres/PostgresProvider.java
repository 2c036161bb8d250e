package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.SharedJournal;
import java.util.Optional;
import java.util.function.Supplier;

/** Opens journals whose URL is one of PostgreSQL's driver. */
public final class PostgresProvider implements SharedJournal.Provider {
  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  @Override
  public SharedJournal open(String url, Supplier<Optional<String>> password) {
    return new PostgresJournal(NodeConnections.open(url, password));
  }
}
