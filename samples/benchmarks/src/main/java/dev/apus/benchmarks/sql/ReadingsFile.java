package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.RowDigest;
import dev.apus.benchmarks.nexmark.workload.RowTally;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a CSV file of sensors' readings, from texts that are encoded in advance. */
final class ReadingsFile {
  /** The columns that the query reads. */
  record Reading(String sensor, double temperature, long humidity) {}

  /** A row of the query's result. */
  record Summary(String sensor, long readings, double coldest, double warmest, long humidity)
      implements Row {
    @Override
    public long checksum() {
      return Checksum.EMPTY
          .and(sensor.hashCode())
          .and(readings)
          .and(Double.doubleToLongBits(coldest))
          .and(Double.doubleToLongBits(warmest))
          .and(humidity)
          .value();
    }
  }

  private static final int SENSORS = 10_000;
  private static final int LOCATIONS = 500;
  private static final int TEMPERATURES = 6_000;
  private static final int HUMIDITIES = 101;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LONGEST_ROW = 64;

  private ReadingsFile() {}

  /** Returns the digest of the summaries, which are added up on the way. */
  static RowDigest write(Path file, long rows) throws IOException {
    byte[][] sensors = cells(SENSORS, place -> nameOf(place) + ",");
    byte[][] locations = cells(LOCATIONS, place -> place + ",");
    byte[][] temperatures = cells(TEMPERATURES, place -> degreesOf(place) + ",");
    byte[][] humidities = cells(HUMIDITIES, place -> place + "\n");
    List<IntSummaryStatistics> seen =
        Stream.generate(IntSummaryStatistics::new).limit(SENSORS).toList();
    long[] totalHumidity = new long[SENSORS];
    SplittableRandom random = new SplittableRandom(1);
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write("sensor,location,temperature,humidity\n".getBytes(StandardCharsets.US_ASCII));
      for (long row = 0; row < rows; row++) {
        int sensor = random.nextInt(SENSORS);
        int temperature = random.nextInt(TEMPERATURES);
        int humidity = random.nextInt(HUMIDITIES);
        seen.get(sensor).accept(temperature);
        totalHumidity[sensor] += humidity;
        buffer
            .put(sensors[sensor])
            .put(locations[sensor % LOCATIONS])
            .put(temperatures[temperature])
            .put(humidities[humidity]);
        if (buffer.remaining() < LONGEST_ROW || row == rows - 1) {
          out.write(buffer.array(), buffer.arrayOffset(), buffer.position());
          buffer.clear();
        }
      }
    }
    RowTally tally = new RowTally();
    for (int sensor = 0; sensor < SENSORS; sensor++) {
      IntSummaryStatistics of = seen.get(sensor);
      if (of.getCount() > 0) {
        tally.add(
            new Summary(
                nameOf(sensor),
                of.getCount(),
                degreesOf(of.getMin()),
                degreesOf(of.getMax()),
                totalHumidity[sensor]));
      }
    }
    return tally.take();
  }

  private static String nameOf(int sensor) {
    return "sensor-" + sensor;
  }

  private static double degreesOf(int place) {
    return (place - 2000) / 100.0;
  }

  private static byte[][] cells(int count, IntFunction<String> text) {
    return IntStream.range(0, count)
        .mapToObj(place -> text.apply(place).getBytes(StandardCharsets.US_ASCII))
        .toArray(byte[][]::new);
  }
}
