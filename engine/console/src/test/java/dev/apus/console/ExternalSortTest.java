package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExternalSortTest {
  @TempDir Path folder;

  @ParameterizedTest(name = "{0} items in runs of {1} bytes")
  @CsvSource({
    "0,1,false",
    "1000,1000000,false",
    "1,1,true",
    "5000,50000,true",
    "64,1,true",
    "5000,1000,true"
  })
  void sortsThroughAnyNumberOfRuns(int count, long runBytes, boolean needsDisk) {
    List<String> items = new Random(count).ints(count, 0, 3000).mapToObj(n -> "é" + n).toList();
    AtomicBoolean usedDisk = new AtomicBoolean();
    List<String> sorted = new ArrayList<>();

    try (ExternalSort<String> sort =
        new ExternalSort<>(
            Codec.STRING,
            Comparator.naturalOrder(),
            () -> {
              usedDisk.set(true);
              return folder;
            },
            runBytes)) {
      items.forEach(sort::add);
      sort.sorted().forEachRemaining(sorted::add);
    }

    assertThat(sorted).isEqualTo(items.stream().sorted().toList());
    assertThat(usedDisk.get()).isEqualTo(needsDisk);
    assertThat(folder).isEmptyDirectory();
  }
}
