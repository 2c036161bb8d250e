package dev.apus.state;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import dev.apus.time.Watermarks;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A simulated job whose one step does to a state what the test says. The job starts anew for each
 * call, so all that a later call sees has been through the ledger.
 */
final class Rig<S, R> {
  static final String KEY = "the-key-under-test";
  static final String STEP = "step";

  record Call(String key, long time, int action) {}

  final Simulation simulation = Simulation.calm();
  private final ListSource<Call> calls = ListSource.following(Codec.ofRecord(Call.class));
  private final Results<String> answers = new Results<>(Codec.STRING);
  private final List<Function<S, ?>> actions = new ArrayList<>();
  private final boolean swift;
  private KeyedSpec<S, R> spec;
  private int parallelism = 1;
  private long eventTime;

  Rig(boolean swift, KeyedSpec<S, R> spec) {
    this.swift = swift;
    this.spec = spec;
  }

  /** Makes a call for {@link #KEY}, and returns its result as text. */
  String read(Function<S, ?> action) {
    return call(List.of(KEY), action);
  }

  void write(Consumer<S> action) {
    write(List.of(KEY), action);
  }

  void write(List<String> keys, Consumer<S> action) {
    call(
        keys,
        state -> {
          action.accept(state);
          return "";
        });
  }

  /** Gives further calls this event time, and moves the watermark up to it. */
  void atEventTime(long time) {
    eventTime = time;
    write(List.of("clock"), state -> {});
  }

  /** Lets the job run without input. */
  void idle(long millis) {
    simulation.start(pipeline()).runFor(millis);
    simulation.drain();
  }

  void redeclare(KeyedSpec<S, R> changed) {
    spec = changed;
  }

  Map<String, R> scan() {
    return simulation.start(pipeline()).scan(STEP, spec, Codec.STRING);
  }

  /** The bytes that the step stores for a call. */
  long cost(Consumer<S> action) {
    long before = simulation.written(STEP).bytes();
    write(action);
    return simulation.written(STEP).bytes() - before;
  }

  /** Rescales, which copies every key that the step knows, and returns the copy. */
  String rescaled() {
    parallelism++;
    idle(0);
    return stored("/" + parallelism + "/" + STEP + "/");
  }

  /** The content of the ledgers that have this in their names, with a character for each byte. */
  String stored(String part) {
    return simulation.ledgers().entrySet().stream()
        .filter(ledger -> ledger.getKey().contains(part))
        .flatMap(ledger -> ledger.getValue().stream())
        .map(record -> new String(record.payload(), StandardCharsets.ISO_8859_1))
        .collect(Collectors.joining());
  }

  private String call(List<String> keys, Function<S, ?> action) {
    int number = actions.size();
    actions.add(action);
    calls.add("p0", keys.stream().map(key -> new Call(key, eventTime, number)).toList());
    int expected = answers.size() + keys.size();
    simulation.start(pipeline()).catchUp();
    return answers.records().get(expected - 1);
  }

  private Pipeline pipeline() {
    Processor<KeyedContext<String>, Call, String> acting =
        (context, out) -> {
          S state = context.register(spec);
          return call -> out.emit(String.valueOf(actions.get(call.action).apply(state)));
        };
    Pipeline pipeline = Pipeline.named("rig").parallelism(parallelism);
    KeyedStream<String, Call> keyed =
        pipeline
            .source("calls", calls)
            .parallelism(1)
            .watermarks(Watermarks.ofMillis(Call::time, Duration.ZERO))
            .keyBy(Call::key, Codec.STRING);
    (swift ? keyed.swift(STEP, Codec.STRING, acting) : keyed.transform(STEP, Codec.STRING, acting))
        .sink("answers", answers.sink());
    return pipeline;
  }
}
