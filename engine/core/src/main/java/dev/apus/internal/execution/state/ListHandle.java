package dev.apus.internal.execution.state;

import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.ListState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** See {@link ListState}. */
final class ListHandle<T> extends StateHandle<T> implements ListState<T> {
  ListHandle(StateAccess access, StateSlot slot) {
    super(access, slot);
  }

  @Override
  public List<T> get() {
    List<Object> live = live();
    if (isRefreshedByReads() && !live.isEmpty()) {
      replaceWith(live.stream().map(this::refreshed).toList());
    }
    List<T> copy = new ArrayList<>(live.size());
    live.forEach(element -> copy.add(Unchecked.cast(slot.format.valueOf(element))));
    return copy;
  }

  @Override
  public void add(T element) {
    append(element, encode(element));
  }

  @Override
  public void addAll(Collection<? extends T> elements) {
    for (T element : checked(elements)) {
      add(element);
    }
  }

  @Override
  public void set(Collection<? extends T> elements) {
    checked(elements);
    access.noteWrite(slot, 0);
    replaceWith(List.of());
    elements.forEach(this::add);
    releaseExpiry();
  }

  @Override
  public int size() {
    if (!(access.get(slot) instanceof ListContent content)) {
      return 0;
    }
    return expires() ? content.liveAt(present(), this::expiryOf) : content.size();
  }

  @Override
  public boolean isEmpty() {
    return size() == 0;
  }

  @Override
  Collection<Object> removeExpired() {
    List<Object> live = live();
    if (live.size() < all().size()) {
      replaceWith(live);
    }
    return live;
  }

  /** Refuses a null before the list is changed at all. */
  private Collection<? extends T> checked(Collection<? extends T> elements) {
    if (elements == null || elements.stream().anyMatch(Objects::isNull)) {
      throw refusedNull();
    }
    return elements;
  }

  private void append(T value, Encoder encoded) {
    Object element = element(value);
    ListContent content = (ListContent) access.amend(slot);
    int length = content.add(element, encoded);
    access.onRollBack(() -> content.removeLast(element, length));
  }

  private List<Object> all() {
    return access.get(slot) instanceof ListContent content ? content.elements() : List.of();
  }

  private List<Object> live() {
    return expires() ? all().stream().filter(this::isLive).toList() : all();
  }

  private void replaceWith(List<Object> stored) {
    access.replace(slot, new ListContent(slot, stored));
  }
}
