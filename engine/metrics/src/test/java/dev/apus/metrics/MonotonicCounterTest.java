package dev.apus.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Figures are scripted here, since a real job falls back for a moment and by chance. */
class MonotonicCounterTest {
  /** A count with a "?" is one that a subtask is missing from. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a first run counts all,                 9, 9, 1, 5? 10 20,        5 10 20",
    "and what comes before its first record, 0, 0, 1, 5? 10 20,        0 10 20",
    "work that is done again counts once,    9, 9, 1, 10 7 9 12,       10 10 10 12",
    "a new coordinator's gap is no reset,    9, 9, 0, 10 0? 4? 12,     10 10 10 12",
    "a continued job starts from zero,       9, 1, 1, 0? 50? 100 103,  0 0 0 3",
    "a step without a ledger goes on rising, 9, 9, 0, 100 0? 2 5 1 2,  100 100 100 103 103 104"
  })
  void countersNeverGoBack(
      String unusedName,
      long read,
      long readSinceStart,
      long commits,
      String counts,
      String counted) {
    AtomicReference<JobStatus> status = new AtomicReference<>();
    MonotonicCounter tally =
        new MonotonicCounter(status::get, now -> now.steps().get(0).recordsOut(), JobStatus::steps);

    Stream<String> readings =
        Stream.of(counts.split(" "))
            .map(
                count -> {
                  status.set(statusOf(count, read, readSinceStart, commits));
                  return String.valueOf(tally.count());
                });

    assertThat(readings).containsExactly(counted.split(" "));
  }

  private static JobStatus statusOf(String count, long read, long readSinceStart, long commits) {
    StepStatus step =
        answering(
            StepStatus.class,
            Map.of(
                "name",
                "step",
                "runsIn",
                "step",
                "kind",
                StepStatus.Kind.SWIFT_MAP,
                "parallelism",
                1,
                "commits",
                commits,
                "recordsOut",
                Long.parseLong(count.replace("?", ""))));
    return answering(
        JobStatus.class,
        Map.of(
            "steps",
            List.of(step),
            "read",
            read,
            "readSinceStart",
            readSinceStart,
            "placement",
            count.endsWith("?") ? Map.of() : Map.of("step", Map.of(0, "node"))));
  }

  private static <T> T answering(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> answers.get(method.getName())));
  }
}
