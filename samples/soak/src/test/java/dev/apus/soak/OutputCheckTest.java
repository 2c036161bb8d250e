package dev.apus.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputCheckTest {
  private static final ShopInput INPUT = new ShopInput(7);

  @TempDir Path folder;
  private final OutputCheck check = new OutputCheck(INPUT);
  private final List<String> rows = new ArrayList<>();
  private long end;

  @BeforeEach
  void makeRows() throws IOException {
    check.consume(folder, () -> 100);
    end = check.endInput();
    ShopOracle loop = new ShopOracle(INPUT, rows::add);
    loop.advanceTo(end);
    loop.finish();
  }

  @Test
  void takesAllRowsInAnyOrderAndRemovesTheirFiles() throws IOException {
    Collections.shuffle(rows, new Random(1));
    publish(rows.subList(0, 500));
    publish(rows.subList(500, rows.size()));

    check.requireComplete();
    assertThat(check.matched()).isEqualTo(rows.size());
    assertThat(check.completeUpTo()).isEqualTo(end);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void namesAMissingRowAndCountsNoProgressBeyondIt() throws IOException {
    String lost =
        rows.stream().filter(row -> row.startsWith("balance,42,")).findAny().orElseThrow();
    rows.remove(lost);
    publish(rows);

    assertThat(check.completeUpTo()).isEqualTo(42);
    assertThatThrownBy(check::requireComplete)
        .isInstanceOf(SoakFailure.class)
        .hasMessageContaining(lost);
  }

  @Test
  void refusesARowThatComesAgainAndKeepsItsFile() throws IOException {
    publish(rows);

    assertThatThrownBy(() -> publish(List.of(rows.get(9))))
        .isInstanceOf(SoakFailure.class)
        .hasMessageContaining(rows.get(9));
    assertThat(folder).isNotEmptyDirectory();
  }

  @Test
  void refusesARowWithAnotherValue() {
    assertThatThrownBy(() -> publish(List.of(rows.get(0) + "0"))).isInstanceOf(SoakFailure.class);
  }

  @Test
  void leavesUnpublishedFilesAlone() throws IOException {
    Path staged = Files.write(folder.resolve(".rows.staged"), rows);
    check.consume(folder, () -> end);

    assertThat(check.matched()).isZero();
    assertThat(staged).exists();
  }

  private void publish(List<String> lines) throws IOException {
    Files.write(folder.resolve("rows.txt"), lines);
    check.consume(folder, () -> end);
  }
}
