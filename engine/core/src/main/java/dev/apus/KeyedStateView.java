package dev.apus;

import dev.apus.internal.model.table.TableRows;

/** A keyed state of a running job. It is read as a table is, and one key's state can be edited. */
public final class KeyedStateView<K, V> extends TableView<K, V> {
  KeyedStateView(Job job, TableRows<K, V> rows) {
    super(job, rows, null);
  }

  /** As {@link Job#set}. It returns once the edit is committed. */
  public void set(K key, V value) {
    Engine.await(job.set(rows.step(), rows.state(), key, value));
  }

  /** As {@link Job#delete}. It returns once the edit is committed. */
  public void delete(K key) {
    Engine.await(job.delete(rows.step(), rows.state(), key));
  }
}
