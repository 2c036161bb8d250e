package dev.apus.benchmarks.apus;

import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.Blobs;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.nio.file.Path;

/** Reads, checks and replaces one of the {@link Blobs} for each record, in a Swift map. */
public final class ApusBlobJob {
  private static final ValueSpec<byte[]> BLOB = States.value("blob", Codec.BYTES);

  private ApusBlobJob() {}

  /** Runs until the input ends. */
  public static void run(CountWorkload workload, Path folder) {
    Jobs.runToEnd(Jobs.counting(workload, /* isBounded= */ true, ApusBlobJob::replace), folder);
  }

  private static Handler<Event> replace(KeyedContext<Long> context, Output<KeyCount> out) {
    ValueState<byte[]> state = context.register(BLOB);
    return event -> {
      byte[] blob = Blobs.next(event.key(), state.get().orElse(null));
      state.set(blob);
      out.emit(new KeyCount(event.key(), Blobs.count(blob)));
    };
  }
}
