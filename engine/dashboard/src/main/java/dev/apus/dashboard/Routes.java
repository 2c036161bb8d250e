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
  private static final int MAX_PAGE_ID_CHARS = 64;
  private static final String HEALTH = "/health";
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final AccessControl gate;
  private final LookUps lookUps;
  private final OpenPages pages;
  private final Supplier<Optional<MonitoredJob>> shown;
  private final Supplier<Optional<Ending>> ending;

  Routes(
      AccessControl gate,
      LookUps lookUps,
      OpenPages pages,
      Supplier<Optional<MonitoredJob>> shown,
      Supplier<Optional<Ending>> ending) {
    this.gate = gate;
    this.lookUps = lookUps;
    this.pages = pages;
    this.shown = shown;
    this.ending = ending;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Reply reply;
    try (exchange) {
      reply = replyTo(exchange);
      reply.sendOn(exchange);
    }
    reply.onSent().run();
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
      case "/internal/status" -> status(request);
      case "/internal/look-up" -> lookUp(request);
      case "/internal/look-up-again" -> lookUpAgain(request);
      default ->
          PageFiles.at(path)
              .orElseGet(
                  () -> Reply.text(HTTP_NOT_FOUND, "Nothing is here. Try /, /metrics or /health."));
    };
  }

  private Reply health() {
    Health health = healthOf(shown.get(), ending.get());
    return Reply.json(
        health.isWell() ? HTTP_OK : HTTP_UNAVAILABLE,
        json -> json.writeStringField("status", health.word()));
  }

  private Reply metrics() {
    String text = shown.get().map(MonitoredJob::scrape).orElse("");
    return new Reply(HTTP_OK, PROMETHEUS_TEXT, text.getBytes(UTF_8));
  }

  private static Health healthOf(Optional<MonitoredJob> job, Optional<Ending> end) {
    return end.map(Ending::health).or(() -> job.map(MonitoredJob::health)).orElse(Health.STARTING);
  }

  private Reply status(HttpExchange request) {
    Optional<String> page =
        parameter(request, "page").filter(id -> id.length() <= MAX_PAGE_ID_CHARS);
    boolean isPaced = page.isPresent() && ending.get().isEmpty() && pages.pace(page.get());
    Optional<MonitoredJob> job = shown.get();
    // First, so that the figures of a job that is said to have ended are its last.
    Optional<Ending> end = ending.get();
    Reply reply =
        Reply.json(
            HTTP_OK,
            json -> {
              StatusJson status = new StatusJson(json);
              status.writeState(healthOf(job, end), end, isPaced);
              if (job.isPresent()) {
                status.writeFigures(job.get(), parameter(request, "after").orElse(""));
              }
            });
    return end.isPresent() ? reply.andThen(() -> page.ifPresent(pages::told)) : reply;
  }

  /** A browser logs each refusal as an error, and the page expects some when it asks by itself. */
  private Reply lookUpAgain(HttpExchange request) {
    Reply reply = lookUp(request);
    return reply.status() == HTTP_OK || reply.status() == HTTP_FORBIDDEN
        ? reply
        : Reply.json(
            HTTP_OK,
            json -> json.writeStringField("problem", new String(reply.body(), UTF_8).strip()));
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
