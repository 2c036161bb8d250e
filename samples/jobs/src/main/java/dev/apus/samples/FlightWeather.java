package dev.apus.samples;

import dev.apus.JoinStream;
import dev.apus.KeyedStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobSetup;
import dev.apus.time.Watermarks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** An as-of join: each flight meets the weather that its airport had at its time. */
@Command(
    name = "flight-weather",
    description = "Give each flight the latest temperature at its airport.")
public final class FlightWeather implements ConsoleJob {
  record Flight(String origin, Instant timeHour, String carrier, int flight) {}

  record Weather(String origin, Instant timeHour, Optional<Double> temp) {}

  record Departure(String origin, Instant time, String carrier, int flight, Optional<Double> temp) {
    static Departure of(Flight flight, Optional<Weather> weather) {
      return new Departure(
          flight.origin,
          flight.timeHour,
          flight.carrier,
          flight.flight,
          weather.flatMap(Weather::temp));
    }
  }

  private static final String EXAMPLE_WEATHER =
      """
      origin,time_hour,temp
      JFK,2013-01-01T10:00:00Z,39.0
      LGA,2013-01-01T11:00:00Z,39.9
      JFK,2013-01-01T12:00:00Z,NA
      JFK,2013-01-01T13:00:00Z,41.0
      """;

  @Option(
      names = "--weather",
      paramLabel = "PATH",
      description =
          "CSV of origin,time_hour,temp: a file, or a folder of files. Required with --input.")
  private @Nullable Path weather;

  @Option(
      names = "--max-delay",
      paramLabel = "D",
      description =
          "How far a row of either input may be behind the latest of its file. Default: any way if the input ends, and otherwise 0.")
  private @Nullable Duration maxDelay;

  @Override
  public void define(JobSetup setup) {
    KeyedStream<String, Weather> temperatures =
        setup
            .readFurtherCsv("weather", weather, Weather.class, EXAMPLE_WEATHER)
            .watermarks(watermarks(setup, Weather::timeHour))
            .filter("measured", report -> report.temp.isPresent())
            .keyBy(Weather::origin);
    JoinStream<Departure, Flight, Weather> departures =
        setup
            .readCsv(Flight.class, csv -> csv)
            .watermarks(watermarks(setup, Flight::timeHour))
            .keyBy(Flight::origin)
            .joinAsOf(temperatures)
            .leftOuter("departures", Departure.class, Departure::of);
    setup.write(departures, Departure.class);
    setup.writeLate(departures.lateFirst(), Flight.class);
    setup.writeLate("weather", departures.lateSecond(), Weather.class);
  }

  private <T> Watermarks<T> watermarks(JobSetup setup, Function<T, Instant> time) {
    return setup.withIdleOption(
        maxDelay == null ? setup.defaultWatermarks(time) : Watermarks.of(time, maxDelay));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("flights.csv"),
        """
        origin,time_hour,carrier,flight
        LGA,2013-01-01T10:00:00Z,UA,1714
        JFK,2013-01-01T10:00:00Z,AA,1141
        JFK,2013-01-01T12:00:00Z,B6,725
        JFK,2013-01-01T14:00:00Z,DL,461
        """);
  }
}
