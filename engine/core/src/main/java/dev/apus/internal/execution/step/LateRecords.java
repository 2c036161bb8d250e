package dev.apus.internal.execution.step;

import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.StepRole;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The late records of a window or a join that nothing reads. They are logged, once a minute. */
final class LateRecords {
  private static final Logger LOG = LoggerFactory.getLogger(LateRecords.class);
  private static final long QUIET_MILLIS = 60_000;
  private static final Map<String, String> STREAM_BY_PORT =
      Map.of("late", "late()", "late.first", "lateFirst()", "late.second", "lateSecond()");

  private final String job;
  private final StepContext context;
  private final PortOutput output;
  private long dropped;
  private long quietUntil = Long.MIN_VALUE;

  private LateRecords(String job, StepContext context, PortOutput output) {
    this.job = job;
    this.context = context;
    this.output = output;
  }

  static Stream<LateRecords> unreadOf(Graph graph, StepContext context) {
    return Arrays.stream(context.outputs)
        .filter(
            output ->
                context.step.options().role() == StepRole.WINDOW
                    && STREAM_BY_PORT.containsKey(output.port.name())
                    && !graph.isRead(context.step, output.port.name()))
        .map(output -> new LateRecords(graph.name(), context, output));
  }

  /** Looks at what the current unit has emitted. */
  void note() {
    RecordColumns late = output.records;
    WorkContext work = context.work;
    dropped += late.size;
    if (late.size == 0 || work.clock < quietUntil) {
      return;
    }
    LOG.warn(
        "Step '{}' of job '{}' has dropped {} late record(s) in subtask {}, such as {} ({}), whose time is {}."
            + " Give the source's watermarks a longer delay, or read the step's {}.",
        context.step.name(),
        job,
        dropped,
        work.subtask,
        work.causes.describe(late.causes[0]),
        Display.of(late.value(0)),
        Instant.ofEpochMilli(context.timeOf(late.causes[0])),
        STREAM_BY_PORT.get(output.port.name()));
    dropped = 0;
    quietUntil = work.clock + QUIET_MILLIS;
  }
}
