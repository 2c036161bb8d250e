package dev.apus.internal.model.graph;

import static java.util.Objects.requireNonNull;

import dev.apus.CallOptions;
import dev.apus.function.Output;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What {@code callAsync} asks of a step.
 *
 * @param byKey gives the keys whose calls must not overlap, if there are any
 */
public record AsyncCall<T, O>(
    Function<? super T, ? extends CompletionStage<? extends O>> function,
    CallOptions options,
    @Nullable Routing byKey,
    Output<O> out) {
  public AsyncCall {
    requireNonNull(function, "call");
    requireNonNull(options, "options");
  }
}
