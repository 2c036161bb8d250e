package dev.apus.spring;

import dev.apus.Job;
import dev.apus.dashboard.Dashboard;
import dev.apus.dashboard.DashboardOptions;
import dev.apus.spring.ApusProperties.DashboardProperties;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows one of the application's jobs. It listens before that starts, to find a port in use. */
final class JobDashboard implements JobObserver, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(JobDashboard.class);

  final Dashboard dashboard;
  private final String shown;

  private JobDashboard(Dashboard dashboard, String shown) {
    this.dashboard = dashboard;
    this.shown = shown;
  }

  static JobObserver open(DashboardProperties given, List<String> jobs) {
    Integer port = given.port();
    if (port == null) {
      return job -> {};
    }
    String shown = given.job() == null && jobs.size() == 1 ? jobs.get(0) : given.job();
    if (shown == null || !jobs.contains(shown)) {
      throw new SetupException(
          "The dashboard shows one job, and the application has %s.".formatted(jobs),
          "Name one of them in apus.dashboard.job, or remove apus.dashboard.port.");
    }
    DashboardOptions options = DashboardOptions.onPort(port).withHost(given.host());
    String token = given.token();
    Dashboard dashboard = Dashboard.start(token == null ? options : options.withToken(token));
    LOG.info("The dashboard of job '{}' is at {}", shown, dashboard.url());
    return new JobDashboard(dashboard, shown);
  }

  @Override
  public void started(Job job) {
    if (job.name().equals(shown)) {
      dashboard.show(job);
    }
  }

  @Override
  public void close() {
    dashboard.close();
  }
}
