package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;

/** A job's progress bar. */
final class RunProgress {
  private static final int REFRESH_MILLIS = 250;
  private static final int PERCENT = 100;
  private static final int USUAL_COLUMNS = 80;
  private static final Pattern ROWS_AND_COLUMNS = Pattern.compile("\\d+ (\\d+)");

  private RunProgress() {}

  /** Draws the bar until the job ends, or returns at once if no terminal would show it. */
  static void showUntilEnd(Job job, PrintStream screen) {
    try {
      OptionalInt columns = terminalColumns();
      if (columns.isPresent()) {
        // Some terminals wrap as soon as the last column is written.
        draw(job, new ConsoleProgressBarConsumer(screen, columns.getAsInt() - 1));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void draw(Job job, ProgressBarConsumer screen) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    job.completion().whenComplete((outcome, failure) -> ended.countDown());
    try (ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName(job.name())
            .setInitialMax(PERCENT)
            .setStyle(ProgressBarStyle.ASCII)
            .setConsumer(screen)
            .setUpdateIntervalMillis(REFRESH_MILLIS)
            .continuousUpdate()
            // A continued job starts part of the way along, which would fool the estimate.
            .hideEta()
            .build()) {
      do {
        update(bar, job.status());
      } while (!ended.await(REFRESH_MILLIS, TimeUnit.MILLISECONDS));
      update(bar, job.status());
    }
  }

  private static void update(ProgressBar bar, JobStatus status) {
    status.progress().ifPresent(share -> bar.stepTo((long) (share * PERCENT)));
    String blocked = status.blockedPartitions().isEmpty() ? "" : ", input blocked";
    bar.setExtraMessage(String.format(Locale.ROOT, "%,d read%s", status.read(), blocked));
  }

  /**
   * The width of the terminal on standard error, if that is one. Java can only tell about standard
   * input and output. The bar must not find the width itself: it would open the terminal through
   * JLine, which resets the handler of Ctrl-C.
   */
  private static OptionalInt terminalColumns() throws InterruptedException {
    try {
      Process stty =
          new ProcessBuilder("sh", "-c", "stty size <&2 2>/dev/null")
              .redirectError(Redirect.INHERIT)
              .start();
      Matcher size =
          ROWS_AND_COLUMNS.matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
      if (stty.waitFor() != 0 || !size.find()) {
        return OptionalInt.empty();
      }
      int columns = Integer.parseInt(size.group(1));
      return OptionalInt.of(columns > 1 ? columns : USUAL_COLUMNS);
    } catch (IOException notPosix) {
      return OptionalInt.empty();
    }
  }
}
