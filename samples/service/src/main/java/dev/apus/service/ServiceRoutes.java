package dev.apus.service;

import static java.util.Objects.requireNonNull;

import dev.apus.Inbox;
import dev.apus.KeyedStateView;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.apache.pekko.http.javadsl.model.HttpResponse;
import org.apache.pekko.http.javadsl.model.StatusCodes;
import org.apache.pekko.http.javadsl.server.AllDirectives;
import org.apache.pekko.http.javadsl.server.PathMatchers;
import org.apache.pekko.http.javadsl.server.Route;
import org.apache.pekko.http.javadsl.unmarshalling.StringUnmarshallers;
import org.apache.pekko.http.javadsl.unmarshalling.Unmarshaller;

/** What the service answers. See docs/embedding.md. */
final class ServiceRoutes extends AllDirectives {
  private final Inbox<Sensors.Reading> inbox;
  private final KeyedStateView<String, Sensors.Total> original;
  private final Optional<KeyedStateView<String, Sensors.Total>> corrected;

  ServiceRoutes(
      Inbox<Sensors.Reading> inbox,
      KeyedStateView<String, Sensors.Total> original,
      Optional<KeyedStateView<String, Sensors.Total>> corrected) {
    this.inbox = inbox;
    this.original = original;
    this.corrected = corrected;
  }

  Route all() {
    return concat(
        path(
            PathMatchers.segment("sensors").slash(PathMatchers.segment()),
            sensor -> concat(get(() -> total(original, sensor)), post(() -> reading(sensor)))),
        path(
            PathMatchers.segment("corrected").slash("sensors").slash(PathMatchers.segment()),
            sensor -> get(() -> correctedTotal(sensor))));
  }

  private Route correctedTotal(String sensor) {
    return corrected
        .map(totals -> total(totals, sensor))
        .orElseGet(() -> complete(StatusCodes.NOT_FOUND, "Start the service with --corrected.\n"));
  }

  private Route reading(String sensor) {
    return entity(
        Unmarshaller.entityToString(),
        body -> {
          if (!body.strip().matches("-?[0-9]{1,15}(\\.[0-9]+)?")) {
            return complete(
                StatusCodes.BAD_REQUEST, "The body must be a temperature, such as 21.5.\n");
          }
          Sensors.Reading reading = new Sensors.Reading(sensor, Double.parseDouble(body.strip()));
          return parameterOptional(
              "producer",
              producer ->
                  producer.isEmpty()
                      ? journaled(inbox.send(reading))
                      : parameter(
                          StringUnmarshallers.LONG,
                          "number",
                          number -> journaled(inbox.send(reading, producer.get(), number))));
        });
  }

  private Route journaled(CompletionStage<Void> sent) {
    return completeWithFuture(
        sent.handle(
            (done, failure) ->
                failure == null
                    ? HttpResponse.create().withStatus(StatusCodes.NO_CONTENT)
                    : unavailable(failure)));
  }

  private Route total(KeyedStateView<String, Sensors.Total> totals, String sensor) {
    return completeWithFuture(
        totals
            .query(sensor)
            .thenApply(
                found -> found.map(ServiceRoutes::asJson).orElseGet(ServiceRoutes::noReadings))
            .exceptionally(ServiceRoutes::unavailable));
  }

  private static HttpResponse asJson(Sensors.Total total) {
    return HttpResponse.create()
        .withEntity(
            ContentTypes.APPLICATION_JSON,
            "{\"count\":" + total.count() + ",\"mean\":" + total.sum() / total.count() + "}\n");
  }

  private static HttpResponse noReadings() {
    return HttpResponse.create()
        .withStatus(StatusCodes.NOT_FOUND)
        .withEntity("That sensor has no readings.\n");
  }

  private static HttpResponse unavailable(Throwable failure) {
    Throwable cause =
        failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
    return HttpResponse.create()
        .withStatus(StatusCodes.SERVICE_UNAVAILABLE)
        .withEntity(cause.getMessage() + "\n");
  }
}
