package dev.apus.benchmarks.cases;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.files.Csv;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * One thread going over a file: Apus's source into typed records, or its parser into bare texts.
 */
record CsvRead(String name) implements Case {
  private static final int ROWS = 1_000_000;

  record Reading(String sensorId, double temperature) {}

  @Override
  public String unit() {
    return "rows/s";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS, Contender.FASTCSV);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    Path file = folder.resolve("readings.csv");
    long expected = write(file);
    double rate = 0;
    for (Duration period : List.of(timing.warmUp(), timing.measuring())) {
      long began = System.nanoTime();
      long rows = 0;
      do {
        long checksum = contender == Contender.APUS ? readRecords(file) : readTexts(file);
        if (checksum != expected) {
          throw new IllegalStateException("The keys that were read are not those of the file.");
        }
        rows += ROWS;
      } while (System.nanoTime() - began < period.toNanos());
      rate = rows * 1e9 / (System.nanoTime() - began);
    }
    return rate;
  }

  /** Returns the checksum of the keys. */
  private static long write(Path file) throws IOException {
    Random random = new Random(1);
    long checksum = 0;
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      out.write("sensor_id,location,timestamp,temperature,humidity\n");
      for (int row = 0; row < ROWS; row++) {
        String sensor = "sensor-" + random.nextInt(10_000);
        checksum += sensor.hashCode();
        out.write(
            String.join(
                ",",
                sensor,
                String.valueOf(random.nextInt(500)),
                Instant.ofEpochSecond(1_700_000_000L + row).toString(),
                String.valueOf(random.nextInt(-2000, 4000) / 100.0),
                random.nextInt(1000) / 10.0 + "\n"));
      }
    }
    return checksum;
  }

  private static long readTexts(Path file) throws IOException {
    long checksum = 0;
    try (CsvReader<CsvRecord> rows = CsvReader.builder().ofCsvRecord(file)) {
      for (CsvRecord row : rows) {
        checksum += row.getStartingLineNumber() == 1 ? 0 : row.getField(0).hashCode();
      }
    }
    return checksum;
  }

  private static long readRecords(Path file) throws Exception {
    long[] checksum = {0};
    SourceReader<Reading, ?> reader =
        Csv.read(file, Reading.class).open(file.getFileName().toString(), null);
    reader.read(
        new SourceOutput<>() {
          @Override
          public boolean wantsMore() {
            return true;
          }

          @Override
          public void emit(Reading reading, long line) {
            checksum[0] += reading.sensorId().hashCode();
          }

          @Override
          public void reject(long line, String reason, String text) {
            throw new IllegalStateException(reason);
          }
        });
    reader.close();
    return checksum[0];
  }
}
