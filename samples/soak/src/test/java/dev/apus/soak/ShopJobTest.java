package dev.apus.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShopJobTest {
  private static final ShopInput INPUT = new ShopInput(7);

  @Test
  void publishesTheRowsOfThePlainLoop(@TempDir Path folder) throws IOException {
    Path output = Files.createDirectory(folder.resolve("output"));
    OutputCheck check = new OutputCheck(INPUT);
    check.consume(output, () -> 0);
    long end = check.endInput();
    ShopJob job = new ShopJob(INPUT, new Pace(0, 1), end, output, Defect.NONE);

    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      engine.start(job.pipeline(2)).await();
    }

    check.consume(output, () -> end);
    check.requireComplete();
    assertThat(check.matched()).isGreaterThan(2 * end);
  }

  @Test
  void theInputBringsEveryKindOfRow() {
    List<String> kinds = new ArrayList<>();
    ShopOracle loop = new ShopOracle(INPUT, row -> kinds.add(row.replaceAll(",[-0-9].*", "")));
    loop.advanceTo(ShopOracle.HORIZON);
    loop.finish();

    assertThat(kinds.stream().distinct())
        .containsExactlyInAnyOrder(
            "balance",
            "basket",
            "takings",
            "paid",
            "unpaid",
            "late,baskets",
            "late,takings",
            "late,orders",
            "late,payments");
  }
}
