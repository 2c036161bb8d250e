package dev.apus.state;

import java.util.Collection;
import java.util.List;

/** Elements in the order in which they were added. Adding one stores only that one. */
public interface ListState<T> {
  /** A copy of the elements. */
  List<T> get();

  void add(T element);

  void addAll(Collection<? extends T> elements);

  /** Replaces all elements. */
  void set(Collection<? extends T> elements);

  int size();

  boolean isEmpty();

  void clear();
}
