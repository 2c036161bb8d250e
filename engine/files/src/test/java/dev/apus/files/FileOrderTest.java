package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "day1.csv day2.csv day10.csv",
        "2024-12-31.csv 2025-01-01.csv",
        "orders-2024-12-31.csv orders-2025-01-01.csv orders.csv",
        "orders-2024-12-31.csv orders-2025-01-02-fix.csv orders-2025-01-03.csv",
        "orders.1.csv orders.2.csv orders.10.csv",
        "orders.2.csv orders.1.csv orders.csv",
        "orders.csv.10.gz orders.csv.2.gz orders.csv.1 orders.csv",
        "orders.csv-20241231 orders.csv-20250101 orders.csv",
        "month=9/part-1.csv month=10/part-0.csv month=10/part-1.csv"
      })
  void filesComeInTheOrderInWhichTheyWereWritten(String oldestFirst, @TempDir Path folder)
      throws IOException {
    List<String> names = List.of(oldestFirst.split(" "));
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).resolve("..").normalize());
      Files.createFile(folder.resolve(name));
    }

    List<FileOrder> places = new ArrayList<>();
    for (String name : names) {
      places.add(FileOrder.of(new SourcePath(folder, "*"), name));
    }

    assertThat(places).isSorted().doesNotHaveDuplicates();
  }
}
