package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.dashboard.Dashboard;
import dev.apus.dashboard.DashboardOptions;
import java.io.PrintStream;
import java.util.Optional;
import picocli.CommandLine.ParameterException;

/** The dashboard of {@code --dashboard}. */
final class DashboardMonitor implements Monitor {
  private final Dashboard dashboard;
  private boolean hasJob;

  private DashboardMonitor(Dashboard dashboard) {
    this.dashboard = dashboard;
  }

  static Monitor open(ListenAddress address, Optional<String> token, PrintStream messages) {
    DashboardOptions options = DashboardOptions.onPort(address.port());
    options = address.host().map(options::withHost).orElse(options);
    options = token.map(options::withToken).orElse(options);
    try {
      Dashboard dashboard = Dashboard.start(options);
      messages.println("Dashboard: " + dashboard.url());
      return new DashboardMonitor(dashboard);
    } catch (ApusException e) {
      // An address that cannot be used comes with a cause, and a token would not help.
      if (token.isPresent() || e.getCause() != null) {
        throw e;
      }
      throw new ApusException(
          "%s The token goes in the variable %s, or in --dashboard-token-file."
              .formatted(e.getMessage(), MonitorOptions.TOKEN_VARIABLE),
          e);
    }
  }

  @Override
  public void show(Job job) {
    dashboard.show(job);
    hasJob = true;
  }

  @Override
  public void showFailure(Throwable failure) {
    if (!hasJob) {
      dashboard.showFailedStart(
          failure instanceof ParameterException
              ? new ApusException(String.valueOf(failure.getMessage()), failure)
              : failure);
    }
  }

  @Override
  public void close() {
    dashboard.close();
  }
}
