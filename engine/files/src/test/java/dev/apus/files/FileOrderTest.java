package dev.apus.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "day1.csv day2.csv day10.csv",
        "2024-12-31.csv 2025-01-01.csv",
        "orders-2024-12-31.csv orders-2025-01-01.csv orders.csv",
        "orders.1.csv orders.2.csv orders.10.csv",
        "orders.csv.10.gz orders.csv.2.gz orders.csv.1 orders.csv",
        "orders.csv-20241231 orders.csv-20250101 orders.csv",
        "month=9/part-1.csv month=10/part-0.csv month=10/part-1.csv"
      })
  void filesComeInTheOrderInWhichTheyWereWritten(String names) {
    List<String> inOrder = List.of(names.split(" "));
    List<String> reversed = new ArrayList<>(inOrder);
    Collections.reverse(reversed);

    assertThat(FileOrder.sorted(reversed)).isEqualTo(inOrder);
    assertThat(FileOrder.sorted(inOrder)).isEqualTo(inOrder);
  }
}
