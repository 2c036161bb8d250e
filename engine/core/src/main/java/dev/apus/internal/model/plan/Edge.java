package dev.apus.internal.model.plan;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.internal.model.graph.OrderPreservingSink;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.Step;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A stream between two stages.
 *
 * @param step the step of the sending stage that emits it, at {@code port}
 * @param input which input of the receiving stage's head it feeds
 * @param routing never forward between different numbers of subtasks
 */
public record Edge(
    int id,
    Stage from,
    Step step,
    int port,
    Stage to,
    int input,
    Routing routing,
    boolean carriesIds) {
  public Codec<Object> codec() {
    return step.ports().get(port).codec();
  }

  public boolean carriesTime() {
    return to.kind() != Stage.Kind.SINK && to.head().inputs().get(input).timed();
  }

  public boolean carriesKeys() {
    return routing.kind() == Routing.Kind.KEY && to.head().keys() != null;
  }

  /** Users' code can fail on a record, and the error must then say where that came from. */
  public boolean carriesPositions() {
    Sink<?, ?> sink = to.head().sink();
    return sink == null
        || sink.readsPositions()
        || (sink instanceof OrderPreservingSink keeper && keeper.keepsPartitions());
  }

  /** What a user would not expect of the way that this stream is routed, and how to change it. */
  public Optional<String> surprise() {
    boolean isForward =
        to.head().inputs().get(input).feeds().stream()
            .anyMatch(
                feed ->
                    feed.step().equals(step.name())
                        && feed.routing().kind() == Routing.Kind.FORWARD);
    if (isForward && routing.kind() == Routing.Kind.REBALANCE && to.parallelism() > 1) {
      return Optional.of(
          ("the records of '%s' are spread over the %d subtasks of '%s', as when the job was stored, and so lose their order."
                  + " To keep it, give '%s' a parallelism of %d. To say that it does not matter, use rebalance().")
              .formatted(step.name(), to.parallelism(), to.name(), to.name(), from.parallelism()));
    }
    if (routing.kind() == Routing.Kind.PINNED
        && to.head().options().parallelism() > from.parallelism()) {
      return Optional.of(
          "the records of '%s' reach only %d of the %d subtasks of '%s', so that they keep their order. To spread them, use rebalance() or keyBy."
              .formatted(step.name(), from.parallelism(), to.parallelism(), to.name()));
    }
    return Optional.empty();
  }

  /** The receiving subtasks of one sending subtask, in order. */
  public IntStream receiversOf(int sender) {
    return routing.kind() == Routing.Kind.FORWARD
        ? IntStream.of(sender)
        : IntStream.range(0, to.parallelism());
  }

  IntStream sendersOf(int receiver) {
    return routing.kind() == Routing.Kind.FORWARD
        ? IntStream.of(receiver)
        : IntStream.range(0, from.parallelism());
  }
}
