package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Pekko builds a journal plugin from configuration alone, which holds no objects and may be logged.
 * So a plugin finds its open journal here, by its own id.
 */
public final class PluginRegistry<T> {
  private final String kind;
  private final Map<String, T> journals = new ConcurrentHashMap<>();
  private final AtomicLong registrations = new AtomicLong();

  public PluginRegistry(String kind) {
    this.kind = kind;
  }

  /** Returns a new plugin id, so that one actor system can use many journals. */
  public String register(T journal) {
    String pluginId = "apus.journal." + kind + "-" + registrations.incrementAndGet();
    journals.put(pluginId, journal);
    return pluginId;
  }

  public void unregister(String pluginId) {
    journals.remove(pluginId);
  }

  /** Fails with a {@link JournalException} once the journal is closed. */
  public T get(String pluginId) {
    T journal = journals.get(pluginId);
    if (journal == null) {
      throw JournalFailures.closed("The journal");
    }
    return journal;
  }
}
