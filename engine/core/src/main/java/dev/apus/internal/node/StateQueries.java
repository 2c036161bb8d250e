package dev.apus.internal.node;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Schema;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.internal.job.Layout;
import dev.apus.internal.schema.Evolution;
import dev.apus.internal.state.Declaration;
import dev.apus.internal.state.Erased;
import dev.apus.internal.state.Specs;
import dev.apus.internal.state.StateKind;
import dev.apus.internal.state.StateSchema;
import dev.apus.internal.store.Cursor;
import dev.apus.internal.subtask.Query;
import dev.apus.internal.text.Shown;
import dev.apus.sharding.Address;
import dev.apus.sharding.KeyGroups;
import dev.apus.sharding.Keys;
import dev.apus.state.KeyedSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** Takes a job's queries to its subtasks, again and again until they are answered. */
final class StateQueries {
  private static final Duration RETRY = Duration.ofMillis(200);

  private final ActorSystem<?> system;
  private final Hosting hosting;
  private final Graph graph;
  private final Executor callbacks;
  private final Set<Query> open = ConcurrentHashMap.newKeySet();
  private volatile @Nullable ApusException ended;

  StateQueries(ActorSystem<?> system, Hosting hosting, Graph graph, Executor callbacks) {
    this.system = system;
    this.hosting = hosting;
    this.graph = graph;
    this.callbacks = callbacks;
  }

  <R> CompletionStage<Optional<R>> query(
      Layout layout, String step, KeyedSpec<?, R> state, Object key) {
    Codec<Object> keys = keysOf(step, state);
    byte[] bytes;
    try {
      bytes = keys.toBytes(key);
    } catch (ClassCastException | CodecException e) {
      throw new ApusException(
          "Step '%s' has keys of %s, and %s is not one. Give a key of that type."
              .formatted(step, keys.schema(), Shown.of(key)),
          e);
    }
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    int subtask =
        groups.ownerOf(
            groups.groupOf(Keys.hash(Keys.word(bytes, bytes.length))), parallelismOf(layout, step));
    CompletableFuture<Query.Page> page =
        ask(
            layout,
            step,
            subtask,
            new Query.OfKey(Specs.of(state), bytes, new CompletableFuture<>()));
    return Futures.handOver(
        page.thenApply(
            found ->
                found.entries().stream().findFirst().map(entry -> Erased.<R>cast(entry.value()))),
        callbacks);
  }

  <K, R> Stream<KeyValue<K, R>> scan(
      Layout layout, String step, KeyedSpec<?, R> state, Codec<K> keys) {
    Schema actual = keysOf(step, state).schema();
    if (!Evolution.sameBytes(actual, keys.schema())) {
      throw new ApusException(
          "Step '%s' has keys of %s, not %s. Give the codec of its keyBy."
              .formatted(step, actual, keys.schema()));
    }
    Iterator<KeyValue<byte[], Object>> entries = new Scan(layout, step, Specs.of(state));
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(entries, Spliterator.ORDERED), false)
        .map(entry -> new KeyValue<>(keys.fromBytes(entry.key()), Erased.<R>cast(entry.value())));
  }

  /** Fails what is open, and whatever is asked from now on. */
  void end(ApusException reason) {
    if (ended == null) {
      ended = reason;
    }
    open.forEach(query -> query.answer().completeExceptionally(reason));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback only tidies up.
  private CompletableFuture<Query.Page> ask(Layout layout, String step, int subtask, Query query) {
    open.add(query);
    query.answer().whenComplete((page, failure) -> open.remove(query));
    ApusException reason = ended;
    if (reason != null) {
      query.answer().completeExceptionally(reason);
      return query.answer();
    }
    Runnable send =
        () -> hosting.ask(new Address(graph.name(), layout.generation(), step, subtask), query);
    send.run();
    Cancellable retries =
        system.scheduler().scheduleWithFixedDelay(RETRY, RETRY, send, system.executionContext());
    query.answer().whenComplete((page, failure) -> retries.cancel());
    return query.answer();
  }

  private Codec<Object> keysOf(String name, KeyedSpec<?, ?> state) {
    Step step =
        graph
            .step(name)
            .orElseThrow(
                () ->
                    new ApusException(
                        "Job '%s' has no step '%s'. Its steps are %s."
                            .formatted(
                                graph.name(),
                                name,
                                graph.steps().stream().map(Step::name).toList())));
    StateSchema wanted = Specs.of(state).declaration().schema();
    List<StateSchema> registered =
        step.states().stream()
            .map(Declaration::schema)
            .filter(schema -> schema.kind().isKeyed() && schema.kind() != StateKind.TIMERS)
            .toList();
    if (!registered.contains(wanted)) {
      throw new ApusException(
          "Step '%s' has no %s named '%s'. It has %s."
              .formatted(
                  name,
                  wanted,
                  wanted.name(),
                  registered.stream()
                      .map(schema -> "'" + schema.name() + "' (" + schema + ")")
                      .toList()));
    }
    return requireNonNull(step.keys());
  }

  private static int parallelismOf(Layout layout, String step) {
    return layout.step(step).orElseThrow().parallelism();
  }

  /** Holds one page at a time. */
  private final class Scan implements Iterator<KeyValue<byte[], Object>> {
    private final Layout layout;
    private final String step;
    private final Specs.Queryable<?, ?> state;
    private Iterator<KeyValue<byte[], Object>> page = Collections.emptyIterator();
    private Cursor cursor = Cursor.START;
    private int subtask;

    Scan(Layout layout, String step, Specs.Queryable<?, ?> state) {
      this.layout = layout;
      this.step = step;
      this.state = state;
    }

    @Override
    public boolean hasNext() {
      while (!page.hasNext() && subtask < parallelismOf(layout, step)) {
        Query.Page fetched =
            Futures.await(
                ask(
                    layout,
                    step,
                    subtask,
                    new Query.OfKeysAfter(state, cursor, new CompletableFuture<>())));
        page = fetched.entries().iterator();
        cursor = fetched.next().orElse(Cursor.START);
        subtask += fetched.next().isEmpty() ? 1 : 0;
      }
      return page.hasNext();
    }

    @Override
    public KeyValue<byte[], Object> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return page.next();
    }
  }
}
