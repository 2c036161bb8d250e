package dev.apus.dashboard;

import com.sun.net.httpserver.HttpServer;
import dev.apus.ApusException;
import dev.apus.Job;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A read-only web server for one job: a live page at {@code /}, Prometheus text at {@code
 * /metrics}, and {@code /health}. Whatever is under {@code /internal} belongs to the page, and may
 * change in any release.
 *
 * <pre>{@code
 * try (Dashboard dashboard = Dashboard.start(job, 8080)) {
 *   job.await();
 * }
 * }</pre>
 */
public final class Dashboard implements AutoCloseable {
  private static final Duration REQUEST_TIME_LIMIT = Duration.ofSeconds(10);

  private final HttpServer server;
  private final RequestThreads workers;
  private final OpenPages pages = new OpenPages(() -> ending().isPresent());
  private final URI url;
  private volatile @Nullable MonitoredJob shown;
  private volatile @Nullable Ending failedStart;
  private boolean isClosed;

  Dashboard(DashboardOptions options, Duration requestTimeLimit) {
    InetAddress address = addressOf(options);
    Routes routes =
        new Routes(
            new AccessControl(options),
            new LookUps(requestTimeLimit.dividedBy(2)),
            pages,
            () -> Optional.ofNullable(shown),
            this::ending);
    server = listen(address, options);
    url = urlOf(address, server.getAddress().getPort());
    workers = new RequestThreads(requestTimeLimit);
    server.setExecutor(workers);
    server.createContext("/", routes);
    server.start();
  }

  /**
   * Shows a job on a port of the loopback address.
   *
   * @param port 0 has the system choose a free one, which {@link #url} then tells
   * @throws ApusException if the port is in use
   */
  public static Dashboard start(Job job, int port) {
    return start(job, DashboardOptions.onPort(port));
  }

  /**
   * Shows a job.
   *
   * @throws ApusException if the address cannot be used, or is beyond loopback and there is no
   *     token
   */
  public static Dashboard start(Job job, DashboardOptions options) {
    Dashboard dashboard = start(options);
    dashboard.show(job);
    return dashboard;
  }

  /**
   * Listens before there is a job to {@link #show}, so that a port in use is found before any work
   * is done. Its health is "starting" until then.
   *
   * @throws ApusException if the address cannot be used, or is beyond loopback and there is no
   *     token
   */
  public static Dashboard start(DashboardOptions options) {
    return new Dashboard(options, REQUEST_TIME_LIMIT);
  }

  /** Shows this job from now on, in place of any other. Open pages follow by themselves. */
  public synchronized void show(Job job) {
    requireOpen();
    MonitoredJob next = new MonitoredJob(job, pages::wake);
    replaceJob(next);
    failedStart = null;
    next.watchForEnd();
  }

  /** Shows why a job could not be started, in place of any job. Its health is "failed". */
  public synchronized void showFailedStart(Throwable failure) {
    requireOpen();
    failedStart = Ending.by(failure);
    replaceJob(null);
    pages.wake();
  }

  /** The page's address, which never holds the token. */
  public URI url() {
    return url;
  }

  /**
   * Frees the port and the threads. The job goes on. If it has ended, the pages that are open are
   * first told how, which takes at most 3 s, and they go on showing that.
   */
  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    if (shown != null) {
      // The first callback may still be on its way, when the application has just seen the end.
      shown.watchForEnd();
    }
    if (ending().isPresent()) {
      pages.awaitTold();
    }
    server.stop(0);
    workers.close();
    if (shown != null) {
      shown.close();
    }
  }

  private Optional<Ending> ending() {
    MonitoredJob job = shown;
    return job == null ? Optional.ofNullable(failedStart) : job.ending();
  }

  private void requireOpen() {
    if (isClosed) {
      throw new ApusException("This dashboard is closed. Start another.");
    }
  }

  private void replaceJob(@Nullable MonitoredJob next) {
    MonitoredJob former = shown;
    shown = next;
    if (former != null) {
      former.close();
    }
  }

  private static InetAddress addressOf(DashboardOptions options) {
    InetAddress address;
    try {
      address = InetAddress.getByName(options.host);
    } catch (UnknownHostException e) {
      throw new ApusException(
          "The dashboard's host '" + options.host + "' is not known. Check its name.", e);
    }
    if (!address.isLoopbackAddress() && options.token.isEmpty()) {
      throw new ApusException(
          ("A dashboard on %s would show the job's records and state to anyone who can reach it."
                  + " Give it a token, or keep it on loopback.")
              .formatted(options.host));
    }
    return address;
  }

  private static HttpServer listen(InetAddress address, DashboardOptions options) {
    try {
      return HttpServer.create(new InetSocketAddress(address, options.port), 0);
    } catch (IOException e) {
      throw new ApusException(
          "The dashboard cannot listen on %s:%s (%s). Choose another port, or 0 for any that is free."
              .formatted(options.host, options.port, e.getMessage()),
          e);
    }
  }

  private static URI urlOf(InetAddress address, int port) {
    String host = address.isAnyLocalAddress() ? "localhost" : address.getHostAddress();
    try {
      return new URI("http", null, host, port, "/", null, null);
    } catch (URISyntaxException e) {
      throw new IllegalStateException("An IP address makes no URL: " + host, e);
    }
  }
}
