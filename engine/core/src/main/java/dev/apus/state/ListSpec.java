package dev.apus.state;

import dev.apus.codec.Codec;
import java.util.List;
import java.util.function.Function;

/** Declares a keyed {@link ListState}. */
public interface ListSpec<T> extends KeyedSpec<ListState<T>, List<T>> {
  /** Elements expire one by one. */
  ListSpec<T> expiring(TimeToLive timeToLive);

  /** Converts each element, as {@link ValueSpec#migrating} does. */
  <O> ListSpec<T> migrating(Codec<O> old, Function<O, T> migration);
}
