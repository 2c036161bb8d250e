package dev.apus.console;

import dev.apus.Job;
import dev.apus.JobStatus;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A job's progress bar. */
final class Progress {
  private static final int REFRESH_MILLIS = 250;
  private static final int PERCENT = 100;

  private Progress() {}

  /** Draws the bar until the job ends, or returns at once if no terminal would show it. */
  static void showUntilEnd(Job job, PrintStream screen) {
    try {
      if (standardErrorIsTerminal()) {
        draw(job, screen);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void draw(Job job, PrintStream screen) throws InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    job.completion().whenComplete((outcome, failure) -> ended.countDown());
    try (ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName(job.name())
            .setInitialMax(PERCENT)
            .setStyle(ProgressBarStyle.ASCII)
            .setConsumer(new ConsoleProgressBarConsumer(screen))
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
    bar.setExtraMessage(String.format(Locale.ROOT, "%,d read", status.read()));
  }

  /** Java can only tell whether standard input and output are terminals, so ask the system. */
  private static boolean standardErrorIsTerminal() throws InterruptedException {
    try {
      return new ProcessBuilder("test", "-t", "2").inheritIO().start().waitFor() == 0;
    } catch (IOException notPosix) {
      return false;
    }
  }
}
