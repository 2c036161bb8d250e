package dev.apus.state;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** One thing that can be done to a state, and the same done to a plain collection. */
record Operation(
    Kind kind, BiFunction<Handles, String, ?> onState, BiFunction<Plain, String, ?> onPlain) {
  enum Kind {
    VALUE,
    LIST,
    MAP,
    REDUCING,
    AGGREGATING
  }

  static final ValueSpec<String> VALUE = States.value("value", Codec.STRING);
  static final ListSpec<String> LIST = States.list("list", Codec.STRING);
  static final MapSpec<String, String> MAP = States.map("map", Codec.STRING, Codec.STRING);
  static final ReducingSpec<String> REDUCING =
      States.reducing("reducing", Codec.STRING, String::concat);

  /** Changes its accumulator in place, which a failed call must not leave behind. */
  static final AggregatingSpec<String, List<String>, String> AGGREGATING =
      States.aggregating(
          "aggregating",
          Codec.listOf(Codec.STRING),
          Aggregator.<String, List<String>, String>of(
              ArrayList::new,
              (words, word) -> {
                words.add(word);
                return words;
              },
              words -> String.join("+", words)));

  record Handles(
      ValueState<String> value,
      ListState<String> list,
      MapState<String, String> map,
      ReducingState<String> reducing,
      AggregatingState<String, String> aggregating) {
    Handles(KeyedContext<?> context) {
      this(
          context.register(VALUE),
          context.register(LIST),
          context.register(MAP),
          context.register(REDUCING),
          context.register(AGGREGATING));
    }
  }

  /** One key's state. A value is a list of at most one, and a fold the list of its inputs. */
  static final class Plain {
    final List<String> value = new ArrayList<>();
    final List<String> list = new ArrayList<>();
    final TreeMap<String, String> map = new TreeMap<>();
    final List<String> reducing = new ArrayList<>();
    final List<String> aggregating = new ArrayList<>();
  }

  static final List<Operation> ALL =
      List.of(
          write(Kind.VALUE, (s, w) -> s.value.set(w), (p, w) -> replace(p.value, w)),
          write(Kind.VALUE, (s, w) -> s.value.clear(), (p, w) -> p.value.clear()),
          new Operation(Kind.VALUE, (s, w) -> s.value.get(), (p, w) -> joined(p.value, "")),
          write(Kind.LIST, (s, w) -> s.list.add(w), (p, w) -> p.list.add(w)),
          write(
              Kind.LIST,
              (s, w) -> s.list.addAll(List.of(w, "and")),
              (p, w) -> p.list.addAll(List.of(w, "and"))),
          write(Kind.LIST, (s, w) -> s.list.set(List.of(w)), (p, w) -> replace(p.list, w)),
          write(Kind.LIST, (s, w) -> s.list.clear(), (p, w) -> p.list.clear()),
          new Operation(
              Kind.LIST,
              (s, w) -> List.of(s.list.get(), s.list.size(), s.list.isEmpty()),
              (p, w) -> List.of(p.list, p.list.size(), p.list.isEmpty())),
          write(Kind.MAP, (s, w) -> s.map.put(initial(w), w), (p, w) -> p.map.put(initial(w), w)),
          write(Kind.MAP, (s, w) -> s.map.put(last(w), w), (p, w) -> p.map.put(last(w), w)),
          write(Kind.MAP, (s, w) -> s.map.remove(initial(w)), (p, w) -> p.map.remove(initial(w))),
          write(Kind.MAP, (s, w) -> s.map.clear(), (p, w) -> p.map.clear()),
          new Operation(
              Kind.MAP,
              (s, w) ->
                  List.of(
                      s.map.get(initial(w)),
                      s.map.contains(last(w)),
                      s.map.ceiling(initial(w)),
                      s.map.entries(initial(w), last(w))),
              (p, w) ->
                  List.of(
                      Optional.ofNullable(p.map.get(initial(w))),
                      p.map.containsKey(last(w)),
                      Optional.ofNullable(p.map.ceilingEntry(initial(w))),
                      p.map.tailMap(initial(w)).entrySet().stream()
                          .filter(entry -> entry.getKey().compareTo(last(w)) < 0)
                          .toList())),
          new Operation(
              Kind.MAP,
              (s, w) -> List.of(s.map.entries(), s.map.size(), s.map.isEmpty()),
              (p, w) -> List.of(p.map.entrySet(), p.map.size(), p.map.isEmpty())),
          new Operation(
              Kind.REDUCING, (s, w) -> s.reducing.add(w), (p, w) -> added(p.reducing, w, "")),
          new Operation(
              Kind.REDUCING, (s, w) -> s.reducing.get(), (p, w) -> joined(p.reducing, "")),
          write(Kind.REDUCING, (s, w) -> s.reducing.clear(), (p, w) -> p.reducing.clear()),
          new Operation(
              Kind.AGGREGATING,
              (s, w) -> s.aggregating.add(w),
              (p, w) -> added(p.aggregating, w, "+")),
          new Operation(
              Kind.AGGREGATING,
              (s, w) -> s.aggregating.get(),
              (p, w) -> joined(p.aggregating, "+")),
          write(
              Kind.AGGREGATING, (s, w) -> s.aggregating.clear(), (p, w) -> p.aggregating.clear()));

  static Optional<String> joined(List<String> words, String separator) {
    return words.isEmpty() ? Optional.empty() : Optional.of(String.join(separator, words));
  }

  private static Operation write(
      Kind kind, BiConsumer<Handles, String> onState, BiConsumer<Plain, String> onPlain) {
    return new Operation(kind, silent(onState), silent(onPlain));
  }

  private static <T> BiFunction<T, String, String> silent(BiConsumer<T, String> action) {
    return (target, word) -> {
      action.accept(target, word);
      return "";
    };
  }

  private static void replace(List<String> words, String word) {
    words.clear();
    words.add(word);
  }

  private static String added(List<String> words, String word, String separator) {
    words.add(word);
    return String.join(separator, words);
  }

  /** Keys of one letter collide often, and their bytes are in the order of their strings. */
  private static String initial(String word) {
    return word.substring(0, 1);
  }

  private static String last(String word) {
    return word.substring(word.length() - 1);
  }
}
