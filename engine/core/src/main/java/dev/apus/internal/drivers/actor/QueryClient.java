package dev.apus.internal.drivers.actor;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.StateReaders;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Takes one job's queries to its subtasks, on whichever node they are. */
public final class QueryClient {
  private static final int MAX_CODECS = 256;

  /** What this node knows of a state, and the codecs of answers by the type that they hold. */
  private record KnownState(String type, Map<ByteBuffer, Codec<StateQuery.Page>> pages) {}

  private final NodeContext nodeContext;
  private final LongFunction<@Nullable StateQuery> openQueries;
  private final Executor callbacks;

  /**
   * Null for an engine that has its journal to itself, and so gets no answers as remote messages.
   */
  private final @Nullable ReplyActor listener;

  private final Map<StateDescriptor, KnownState> states = new ConcurrentHashMap<>();

  /** Answers are decoded, by users' codecs, among the callbacks. */
  public QueryClient(
      NodeContext nodeContext, LongFunction<@Nullable StateQuery> openQueries, Executor callbacks) {
    this.nodeContext = nodeContext;
    this.openQueries = openQueries;
    this.callbacks = callbacks;
    listener =
        nodeContext.isShared()
            ? new ReplyActor(nodeContext, RemoteMessage.Answered.class, this::hear)
            : null;
  }

  /**
   * The query may be lost. Its id must differ from those of other nodes too.
   *
   * @param state its name in the build that runs the subtask
   */
  public void ask(Address subtask, String state, long id, StateQuery query) {
    nodeContext.deliver(
        subtask,
        new SubtaskActor.Ask(query),
        () ->
            new RemoteMessage.Asked(
                RemoteQuery.of(id, state, known(query.state().descriptor()).type, query),
                requireNonNull(listener).address));
  }

  public void stop() {
    if (listener != null) {
      listener.stop();
    }
  }

  private void hear(RemoteMessage.Answered answered) {
    StateQuery query = openQueries.apply(answered.id());
    if (query != null) {
      callbacks.execute(
          () -> {
            try {
              query.answer().complete(pageOf(answered, query.state()));
            } catch (RuntimeException e) {
              query.answer().completeExceptionally(e);
            }
          });
    }
  }

  private StateQuery.Page pageOf(RemoteMessage.Answered answered, StateView state) {
    if (answered.failure().isPresent()) {
      throw new ApusException(
          "State '" + state.name() + "' cannot be sent from its node: " + answered.failure().get());
    }
    StateQuery.Page stored =
        codecOf(state.descriptor(), answered.schema()).fromBytes(answered.page());
    return new StateQuery.Page(
        stored.entries().stream()
            .map(
                entry -> new KeyValue<byte[], Object>(entry.key(), state.fromStored(entry.value())))
            .toList(),
        stored.next(),
        stored.version());
  }

  private Codec<StateQuery.Page> codecOf(StateDescriptor state, Optional<byte[]> other) {
    return known(state)
        .pages
        .computeIfAbsent(
            ByteBuffer.wrap(other.orElse(new byte[0])),
            unused ->
                RemoteQuery.codecOfAnswers(
                    other
                        .map(schema -> converting(state, StateSchema.CODEC.fromBytes(schema)))
                        .orElseGet(StateView.asStored(state)::codec)));
  }

  private static Codec<Object> converting(StateDescriptor own, StateSchema sent) {
    try {
      return StateReaders.ofWhole("", sent, own);
    } catch (ApusException e) {
      throw new ApusException(
          "The build that runs the job has '%s' as %s, which this node cannot read as %s. Ask a node of that build."
              .formatted(own.name(), sent, own.schema()),
          e);
    }
  }

  /** An application may declare a state anew for each query, so not all can be kept. */
  private KnownState known(StateDescriptor state) {
    if (states.size() >= MAX_CODECS) {
      states.clear();
    }
    return states.computeIfAbsent(
        state, unused -> new KnownState(RemoteQuery.typeOf(state), new ConcurrentHashMap<>()));
  }
}
