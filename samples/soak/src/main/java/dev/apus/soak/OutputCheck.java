package dev.apus.soak;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Ticks published rows off against those of a {@link ShopOracle} that runs ahead of the job. It
 * keeps only the rows that are still to come, so a run may be of any length.
 */
final class OutputCheck {
  /** Each row with the loop's position when it made it, the oldest first. */
  private final Map<String, Long> awaited = new LinkedHashMap<>();

  private final ShopOracle loop;
  private long end = Long.MAX_VALUE;
  private long matched;

  OutputCheck(ShopInput input) {
    loop = new ShopOracle(input, this::await);
  }

  /** Makes every row that the job can have made of this many records. */
  private void expectFrom(long arrived) {
    loop.advanceTo(Math.min(end, arrived + ShopOracle.HORIZON));
  }

  /** Ends the input where the loop stands, and returns its length. */
  long endInput() {
    end = loop.position();
    loop.finish();
    return end;
  }

  /** Checks and removes the published files. Those with hidden names are still the sink's. */
  void consume(Path folder, LongSupplier arrived) throws IOException {
    expectFrom(arrived.getAsLong());
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*")) {
      for (Path file : files) {
        expectFrom(arrived.getAsLong());
        for (String row : Files.readAllLines(file)) {
          tickOff(row, file);
        }
        Files.delete(file);
      }
    }
  }

  /** The job has published all that the loop made of this many records. */
  long completeUpTo() {
    return awaited.isEmpty() ? loop.position() : awaited.values().iterator().next();
  }

  void requireComplete() {
    if (!awaited.isEmpty()) {
      throw new SoakFailure(
          "The job has finished with %d of its rows missing. %s"
              .formatted(awaited.size(), describeOldest()));
    }
  }

  String describeOldest() {
    return "The oldest missing rows are " + awaited.keySet().stream().limit(3).toList() + ".";
  }

  long matched() {
    return matched;
  }

  private void await(String row) {
    if (awaited.put(row, loop.position()) != null) {
      throw new IllegalStateException("The loop made this row twice: " + row);
    }
  }

  private void tickOff(String row, Path file) {
    if (awaited.remove(row) == null) {
      throw new SoakFailure(
          "The row '%s' in %s is wrong, or has come before.".formatted(row, file.getFileName()));
    }
    matched++;
  }
}
