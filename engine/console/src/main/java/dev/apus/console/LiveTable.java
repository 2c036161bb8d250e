package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.JobStatus;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Shows the first rows of a running job's result on a terminal, and draws them anew in place.
 *
 * <p>Between two drawings the cursor rests on an empty line above the table. So a warning lands
 * there and stays, and the table moves down below it.
 */
final class LiveTable {
  private static final long REFRESH_MILLIS = 250;

  /** A large result is read less often, so that the job keeps most of the time. */
  private static final int REST_PER_SCAN = 4;

  /** The cursor's line, the header, its rule, the status, and one to spare. */
  private static final int OTHER_LINES = 5;

  private static final String ERASE_LINE = "\u001B[2K";
  private static final String ERASE_BELOW = "\u001B[J";

  private LiveTable() {}

  static boolean suits(Invocation invocation) {
    return !invocation.variable("TERM").equals(Optional.of("dumb"))
        && Terminals.sizeOnStandardError().isPresent();
  }

  /** Leaves nothing on the screen. */
  static void showUntilEnd(Job job, CountedRows<?> rows, PrintStream screen) {
    CountDownLatch ended = new CountDownLatch(1);
    job.completion().whenComplete((outcome, failure) -> ended.countDown());
    try {
      long restMillis = 0;
      while (!ended.await(restMillis, TimeUnit.MILLISECONDS)) {
        long began = System.nanoTime();
        Terminals.sizeOnStandardError()
            .ifPresent(
                size -> screen.print(drawing(lines(job, rows, size, () -> ended.getCount() == 0))));
        restMillis =
            Math.max(
                REFRESH_MILLIS,
                REST_PER_SCAN * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      screen.print("\r" + ERASE_BELOW);
    }
  }

  private static <R> List<String> lines(
      Job job, CountedRows<R> rows, Terminals.Size size, BooleanSupplier hasEnded) {
    // Some terminals wrap as soon as the last column is written.
    int width = size.columns() - 1;
    List<String> lines = new ArrayList<>();
    try {
      CountedRows.Top<R> top = rows.top(job, Math.max(1, size.rows() - OTHER_LINES), hasEnded);
      lines.addAll(TextGrid.lines(rows.shape(), top.rows(), width));
      lines.add(TextGrid.fitted(status(top, job.status()), width));
    } catch (ApusException e) {
      // The result may be readable again soon. If the job has failed, its end says so.
      lines.add(
          TextGrid.fitted(
              Terminals.harmless(String.valueOf(e.getMessage())).replaceAll("\\s", " "), width));
    }
    return lines.subList(0, Math.min(lines.size(), Math.max(1, size.rows() - 1)));
  }

  private static String status(CountedRows.Top<?> top, JobStatus status) {
    return String.format(
        Locale.ROOT,
        "%s%,d %s; %,d read, %,d rejected, %,d late%s. Ctrl-C stops.",
        top.rows().size() < top.total() ? "The first " + top.rows().size() + " of " : "",
        top.total(),
        top.total() == 1 ? "row" : "rows",
        status.read(),
        status.rejected(),
        status.late(),
        status.blockedPartitions().isEmpty() ? "" : ", input blocked");
  }

  private static String drawing(List<String> lines) {
    return lines.stream()
            .map(line -> "\n" + ERASE_LINE + line)
            .collect(Collectors.joining("", "\r" + ERASE_LINE, ERASE_BELOW))
        + "\r"
        + up(lines.size());
  }

  private static String up(int lines) {
    return "\u001B[" + lines + "A";
  }
}
