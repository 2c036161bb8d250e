package dev.apus.dashboard;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the dashboard answers at each path. */
final class Routes implements HttpHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
  private static final String HEALTH = "/health";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final AccessControl gate;
  private final LookUps lookUps;
  private final Supplier<Optional<MonitoredJob>> shown;

  Routes(AccessControl gate, LookUps lookUps, Supplier<Optional<MonitoredJob>> shown) {
    this.gate = gate;
    this.lookUps = lookUps;
    this.shown = shown;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      replyTo(exchange).sendOn(exchange);
    }
  }

  private Reply replyTo(HttpExchange request) {
    String path = request.getRequestURI().getRawPath();
    try {
      return gate.refusal(request.getRequestHeaders(), /* isOpen= */ path.equals(HEALTH))
          .orElseGet(() -> route(path, request));
    } catch (RuntimeException e) {
      LOG.warn("The dashboard failed to answer a request", e);
      return Reply.text(HTTP_INTERNAL_ERROR, "The dashboard failed. The log has the cause.");
    }
  }

  private Reply route(String path, HttpExchange request) {
    if (!request.getRequestMethod().matches("GET|HEAD")) {
      return Reply.text(HTTP_BAD_METHOD, "The dashboard is read-only. Use GET.");
    }
    return switch (path) {
      case HEALTH -> health();
      case "/metrics" -> metrics();
      case "/internal/status" -> status(parameter(request, "after").orElse(""));
      case "/internal/look-up" -> lookUp(request);
      default ->
          PageFiles.at(path)
              .orElseGet(
                  () -> Reply.text(HTTP_NOT_FOUND, "Nothing is here. Try /, /metrics or /health."));
    };
  }

  private Reply health() {
    Health health = shown.get().map(MonitoredJob::health).orElse(Health.STARTING);
    return Reply.json(
        health.isWell() ? HTTP_OK : HTTP_UNAVAILABLE,
        json -> json.writeStringField("status", health.word()));
  }

  private Reply metrics() {
    String text = shown.get().map(MonitoredJob::scrape).orElse("");
    return new Reply(HTTP_OK, PROMETHEUS_TEXT, text.getBytes(UTF_8));
  }

  private Reply status(String cursor) {
    Optional<MonitoredJob> job = shown.get();
    return Reply.json(
        HTTP_OK,
        json -> {
          if (job.isPresent()) {
            new StatusJson(json).write(job.get(), cursor);
          } else {
            json.writeStringField("health", Health.STARTING.word());
          }
        });
  }

  private Reply lookUp(HttpExchange request) {
    // Another site could not read the answer, but it could time it, and keep the job busy.
    if (AccessControl.isFromAnotherSite(request.getRequestHeaders())) {
      return Reply.text(HTTP_FORBIDDEN, "Keys are looked up from the dashboard's own page.");
    }
    Optional<String> key = parameter(request, "key");
    if (key.isEmpty()) {
      return Reply.text(HTTP_BAD_REQUEST, "Give a key to look up.");
    }
    return shown
        .get()
        .map(job -> lookUps.answer(job.job(), key.get()))
        .orElseGet(() -> Reply.text(HTTP_UNAVAILABLE, "The job has not started yet."));
  }

  /** The server has refused a query with a broken escape by now. */
  private static Optional<String> parameter(HttpExchange request, String name) {
    return Optional.ofNullable(request.getRequestURI().getRawQuery()).stream()
        .flatMap(query -> Arrays.stream(query.split("&")))
        .filter(pair -> pair.startsWith(name + "="))
        .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
        .findFirst();
  }
}
