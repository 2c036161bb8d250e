package dev.apus.internal.execution.state;

import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.state.ListState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** See {@link ListState}. */
final class ListHandle<T> extends StateHandle<T> implements ListState<T> {
  ListHandle(StateAccess access, StateSlot slot) {
    super(access, slot);
  }

  @Override
  public List<T> get() {
    if (!expires()) {
      return Unchecked.cast(all());
    }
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
    Encoder encoded = encode(element);
    append(element, encoded.array(), encoded.size());
  }

  @Override
  public void addAll(Collection<? extends T> elements) {
    prepare(elements).run();
  }

  @Override
  public void set(Collection<? extends T> elements) {
    Runnable append = prepare(elements);
    access.noteWrite(slot, 0);
    replaceWith(List.of());
    append.run();
    releaseExpiry();
  }

  @Override
  Collection<Object> removeExpired() {
    List<Object> live = live();
    if (live.size() < all().size()) {
      replaceWith(live);
    }
    return live;
  }

  /** Refuses what cannot be stored before the list is changed at all, and gives the append. */
  private Runnable prepare(Collection<? extends T> elements) {
    if (elements == null) {
      throw refusedNull();
    }
    if (!expires() && !elements.isEmpty()) {
      Encoder encoded = encodeAll(elements);
      return () -> appendAll(encoded, elements.size());
    }
    List<Runnable> appends = new ArrayList<>(elements.size());
    for (T element : elements) {
      byte[] bytes = encode(element).toByteArray();
      appends.add(() -> append(element, bytes, bytes.length));
    }
    return () -> appends.forEach(Runnable::run);
  }

  private void appendAll(Encoder encoded, int count) {
    ListContent content = (ListContent) access.amend(slot, count);
    int length = encoded.size();
    content.addAll(encoded, count);
    access.onRollBack(() -> content.removeLast(count, length));
  }

  private void append(T value, byte[] bytes, int size) {
    Object element = element(value);
    ListContent content = (ListContent) access.amend(slot);
    int length = content.add(element, bytes, size);
    access.onRollBack(() -> content.removeLastElement(element, length));
  }

  private List<Object> all() {
    return access.get(slot) instanceof ListContent content ? content.elements() : new ArrayList<>();
  }

  private List<Object> live() {
    return expires() ? all().stream().filter(this::isLive).toList() : all();
  }

  private void replaceWith(List<Object> stored) {
    access.replace(slot, new ListContent(slot, stored));
  }
}
