package dev.apus.internal.model.graph;

import dev.apus.KeyValue;
import dev.apus.state.KeyedSpec;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a keyed state is to hold when a job first has it. */
public record InitialState(
    String step,
    KeyedSpec<?, ?> state,
    Supplier<? extends Stream<? extends KeyValue<?, ?>>> entries) {}
