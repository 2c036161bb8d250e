package dev.apus.internal.persistence;

import com.typesafe.config.Config;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.Backend;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.persistence.spill.SpillStores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** A journal in a local folder, on LevelDB. Any persistent actor can use its plugin. */
public final class EmbeddedJournal implements Journal {
  private final Backend backend;
  private final StateFolder folder;
  private final EntryStore store;
  private final String subject;
  private final String pluginId;
  private final Config config;
  private final SpillStores spillStores;
  private boolean closed;

  private EmbeddedJournal(Backend backend, StateFolder folder, EntryStore store, String subject) {
    this.backend = backend;
    this.folder = folder;
    this.store = store;
    this.subject = subject;
    this.spillStores = new SpillStores(backend, folder.spill());
    this.pluginId = EmbeddedPlugin.STORES.register(store);
    this.config = EmbeddedPlugin.config(pluginId);
  }

  /**
   * Creates the folder if need be, locks it, and verifies every file of the journal.
   *
   * @throws JournalException if the folder is in use, is damaged, or holds something else
   */
  public static EmbeddedJournal open(Path folder) {
    return open(folder, Backend.best());
  }

  static EmbeddedJournal open(Path path, Backend backend) {
    String subject = JournalFailures.folder(path);
    try {
      StateFolder folder = StateFolder.lock(path);
      try {
        SpillStores.discard(folder.spill());
        return new EmbeddedJournal(
            backend, folder, EntryStore.open(backend, folder, subject), subject);
      } catch (IOException | RuntimeException e) {
        folder.close();
        throw e;
      }
    } catch (IOException e) {
      throw JournalFailures.explain(subject, e);
    }
  }

  public MoveMark moveMark(String job) {
    return new MoveMark(folder.moveMark(job));
  }

  /** False on the pure-Java fallback. */
  boolean isNative() {
    return backend.isNative();
  }

  @Override
  public synchronized SpillStore newSpillStore() {
    if (closed) {
      throw JournalFailures.closed(subject);
    }
    return spillStores.create();
  }

  @Override
  public String pluginId() {
    return pluginId;
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public Range range(String ledgerId) {
    return store.range(ledgerId);
  }

  @Override
  public SortedSet<String> ledgerIds() {
    return store.ledgerIds();
  }

  @Override
  public CompletionStage<List<JournalEntry>> fetch(
      String ledgerId, long from, long to, int maxBytes) {
    return CompletableFuture.supplyAsync(
        () -> store.page(ledgerId, from, to, maxBytes), store.readers());
  }

  @Override
  public <T> T withSnapshot(String prefix, Function<JournalSnapshot, T> reading) {
    return store.withSnapshot(prefix, reading);
  }

  @Override
  public void add(LedgerFeed ledgers) {
    LedgerImport added = new LedgerImport(store);
    ledgers.forEach(added::add);
    added.finish();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    EmbeddedPlugin.STORES.unregister(pluginId);
    try (folder;
        store) {
      spillStores.closeAll();
    } catch (IOException e) {
      throw JournalFailures.explain(subject, e);
    }
  }
}
