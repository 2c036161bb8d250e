package dev.apus.console;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;

/** A job's progress bar. */
final class RunProgress {
  private static final int REFRESH_MILLIS = 250;
  private static final int PERCENT = 100;

  private RunProgress() {}

  /** Draws the bar until the job ends, or returns at once if no terminal would show it. */
  static void showUntilEnd(Job job, PrintStream screen) {
    try {
      // The bar must not find the width itself, through JLine.
      Optional<Terminals.Size> size = Terminals.sizeOnStandardError();
      if (size.isPresent()) {
        // Some terminals wrap as soon as the last column is written.
        draw(job, new ConsoleProgressBarConsumer(screen, size.get().columns() - 1));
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
}
