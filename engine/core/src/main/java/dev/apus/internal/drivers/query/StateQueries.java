package dev.apus.internal.drivers.query;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.StatePage;
import dev.apus.StoredState;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.actor.QueryClient;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.Deployment;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.state.KeyedSpec;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** Checks what users ask of a job's keyed state, and puts it to the subtasks that hold it. */
public final class StateQueries {
  private final Graph graph;
  private final Executor callbacks;
  private final QueryRetrier asker;
  private final KeyWatches watches;

  public StateQueries(
      ActorSystem<?> system, NodeContext nodeContext, Graph graph, Executor callbacks) {
    this(
        open -> new ActorQueryLine(system, new QueryClient(nodeContext, open, callbacks)),
        graph,
        callbacks);
  }

  public StateQueries(QueryLine line, Graph graph, Executor callbacks) {
    this(open -> line, graph, callbacks);
  }

  private StateQueries(
      Function<LongFunction<@Nullable StateQuery>, QueryLine> lines,
      Graph graph,
      Executor callbacks) {
    this.graph = graph;
    this.callbacks = callbacks;
    asker = new QueryRetrier(lines, new KeyOwners(graph));
    watches = new KeyWatches(graph.name(), callbacks);
  }

  /** Has queries go to a generation's subtasks, the open ones too. It comes before the first. */
  public void follow(JobLayout layout, Deployment deployment) {
    asker.owners.follow(layout, deployment);
  }

  public <R> CompletionStage<Optional<R>> query(String step, KeyedSpec<?, R> state, Object key) {
    byte[] bytes = graph.stepNamed(step).encodeKey(state, key);
    StateQuery query = new StateQuery.OfKey(StateView.of(state), bytes, new CompletableFuture<>());
    CompletableFuture<Optional<R>> result =
        Futures.handOver(
            asker.askOwnerOf(step, bytes, query).thenApply(StateQuery.Page::<R>only), callbacks);
    Futures.cancelAfter(result, query.answer());
    return result;
  }

  public CompletionStage<List<StoredState.Row>> lookUp(String key) {
    return KeyLookUp.start(graph, asker, requireNonNull(key, "key"), callbacks);
  }

  public <R> Flow.Publisher<Optional<R>> watch(String step, KeyedSpec<?, R> state, Object key) {
    byte[] bytes = graph.stepNamed(step).encodeKey(state, key);
    StateView spec = StateView.of(state);
    KeyWatch.Polls polls =
        seen ->
            asker.askOwnerOf(
                step, bytes, new StateQuery.OfChange(spec, bytes, seen, new CompletableFuture<>()));
    return subscriber -> watches.subscribe(polls, requireNonNull(subscriber, "subscriber"));
  }

  public <K, R> Stream<KeyValue<K, R>> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    StateScan scan = scanOf(step, state, keys);
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(scan.iterator(), Spliterator.ORDERED), false)
        .map(entry -> decoded(entry, keys));
  }

  public <K, R> CompletionStage<StatePage<K, R>> scanPage(
      String step, KeyedSpec<?, R> state, Codec<K> keys, int limit, @Nullable String token) {
    StateScan scan = scanOf(step, state, keys);
    if (limit < 1) {
      throw new ApusException("A page cannot have " + limit + " keys. Give a limit of 1 or more.");
    }
    PageTokens tokens =
        new PageTokens(graph.name(), step, state.name(), asker.owners.groups().count());
    KeyCursor from = token == null ? KeyCursor.START : tokens.parse(token);
    CompletableFuture<StateQuery.Page> asked = scan.page(from, limit);
    CompletableFuture<StatePage<K, R>> result =
        Futures.handOver(asked, callbacks)
            .thenApply(
                page ->
                    new StatePage<>(
                        page.entries().stream().<KeyValue<K, R>>map(e -> decoded(e, keys)).toList(),
                        page.next().map(tokens::format)));
    Futures.cancelAfter(result, asked);
    return result;
  }

  /** Repeats all that is open, now. */
  public void askAgain() {
    asker.askAgain();
  }

  /** Ends every watch with its key's last state. The result says when those have been read. */
  public CompletableFuture<Void> completeWatches() {
    return watches.complete();
  }

  /** Fails what is open, and whatever is asked from now on. */
  public void end(ApusException reason) {
    watches.fail(reason);
    asker.end(reason);
  }

  private StateScan scanOf(String step, KeyedSpec<?, ?> state, Codec<?> keys) {
    Schema actual = graph.stepNamed(step).keysOf(state).schema();
    if (!Evolution.sameBytes(actual, keys.schema())) {
      throw new ApusException(
          "Step '%s' has keys of %s, not %s. Give the codec of its keyBy."
              .formatted(step, actual, keys.schema()));
    }
    return new StateScan(step, StateView.of(state), asker);
  }

  private static <K, R> KeyValue<K, R> decoded(KeyValue<byte[], Object> entry, Codec<K> keys) {
    return new KeyValue<>(keys.fromBytes(entry.key()), Unchecked.<R>cast(entry.value()));
  }
}
