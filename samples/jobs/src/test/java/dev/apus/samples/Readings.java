package dev.apus.samples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * What {@code min-temperature} must make of a generated input.
 *
 * @param rows the committed rows, sorted
 * @param unusableLines the numbers of the lines to be rejected
 */
record Readings(List<String> rows, List<String> table, List<Integer> unusableLines) {
  static Readings generate(Path file, int count) throws IOException {
    Random random = new Random(count);
    List<String> lines = new ArrayList<>(List.of("sensor_id,temperature"));
    List<String> rows = new ArrayList<>();
    List<Integer> unusable = new ArrayList<>();
    Map<String, DoubleSummaryStatistics> sensors = new TreeMap<>();
    for (int i = 1; i <= count; i++) {
      String sensor = "sensor-" + random.nextInt(500);
      if (i % 1000 == 0) {
        lines.add(sensor + ",NA");
        unusable.add(lines.size());
      } else {
        double degrees = random.nextInt(-200, 400) + 0.5;
        lines.add(sensor + "," + degrees);
        sensors.computeIfAbsent(sensor, key -> new DoubleSummaryStatistics()).accept(degrees);
        rows.add(row(sensor, sensors.get(sensor)));
      }
    }
    Files.write(file, lines);
    List<String> table = new ArrayList<>(List.of("key,count,min"));
    sensors.forEach((sensor, seen) -> table.add(row(sensor, seen)));
    return new Readings(rows.stream().sorted().toList(), table, unusable);
  }

  private static String row(String sensor, DoubleSummaryStatistics seen) {
    return sensor + "," + seen.getCount() + "," + seen.getMin();
  }
}
