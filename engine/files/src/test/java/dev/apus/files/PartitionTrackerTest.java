package dev.apus.files;

import static dev.apus.files.Reading.append;
import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.connector.SourceContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a listing costs and how long it waits, under a clock that the test moves. */
class PartitionTrackerTest implements SourceContext<FilePosition> {
  @TempDir Path folder;

  private final Map<String, FilePosition> positions = new HashMap<>();
  private final List<String> signed = new ArrayList<>();
  private int positionsFetched;
  private long now;

  @Test
  void filesThatRestOrGrowNeedNoPositions() throws Exception {
    Path log = append(folder.resolve("a.log"), "a\n");
    append(folder.resolve("b.log"), "b\n");
    PartitionTracker<String> catalogue = catalogueOf(folder);
    List<String> partitions = catalogue.partitions();
    positionsFetched = 0;

    assertThat(catalogue.partitions()).isEqualTo(partitions);
    append(log, "more\n");
    assertThat(catalogue.partitions()).isEqualTo(partitions);
    assertThat(positionsFetched).isZero();
  }

  @Test
  void aRotatedFileAndAnEmptyOneAreOpenedOnce() throws Exception {
    Path log = append(folder.resolve("app.log"), "a\n");
    PartitionTracker<String> catalogue = catalogueOf(log);
    String partition = catalogue.partitions().get(0);
    readToEnd(partition, log);
    Files.move(log, folder.resolve("app.log.1"));
    Files.createFile(log);
    signed.clear();

    for (int listing = 0; listing < 3; listing++) {
      assertThat(catalogue.partitions()).containsExactly(partition);
    }
    assertThat(catalogue.find(partition).name()).isEqualTo("app.log.1");
    assertThat(signed).containsExactlyInAnyOrder("app.log", "app.log.1");
  }

  @Test
  void aPossibleCopyIsNewOnceItHasRestedAndAMissingFileIsForgottenAsLate() throws Exception {
    Path log = append(folder.resolve("a.log"), "a\n");
    PartitionTracker<String> catalogue = catalogueOf(folder);
    String original = catalogue.partitions().get(0);
    append(log, "b\n");
    readToEnd(original, log);

    append(folder.resolve("copy.log"), "a\n");
    assertKeptWhileSettling(catalogue, 1);
    assertThat(catalogue.partitions()).hasSize(2);

    Files.delete(log);
    assertKeptWhileSettling(catalogue, 2);
    assertThat(catalogue.partitions()).map(SourceContext::labelOf).containsExactly("copy.log");
  }

  private void assertKeptWhileSettling(PartitionTracker<String> catalogue, int partitions)
      throws Exception {
    assertThat(catalogue.partitions()).hasSize(partitions);
    now += FileListing.SETTLING_MILLIS - 1;
    assertThat(catalogue.partitions()).hasSize(partitions);
    now++;
  }

  private void readToEnd(String partition, Path file) throws Exception {
    try (Reading<String> reading = new Reading<>(Text.lines(file), null)) {
      reading.rest();
      positions.put(partition, FilePosition.CODEC.fromBytes(reading.position()));
    }
  }

  private PartitionTracker<String> catalogueOf(Path path) {
    TextSource lines = Text.lines(path).following();
    FileSource<String> watched =
        new FileSource<>(lines.options) {
          @Override
          @Nullable RecordCursor<String> cursor(OpenRequest opening) throws IOException {
            signed.add(opening.name());
            return lines.cursor(opening);
          }

          @Override
          FileSource<String> with(Consumer<ReadOptions> other) {
            return lines.with(other);
          }

          @Override
          public Codec<String> codec() {
            return lines.codec();
          }
        };
    return new PartitionTracker<>(watched, this, () -> now);
  }

  @Override
  public Map<String, FilePosition> positions() {
    positionsFetched++;
    return Map.copyOf(positions);
  }

  @Override
  public boolean owns(String partition) {
    return true;
  }

  @Override
  public boolean areRejectsRead() {
    return false;
  }

  @Override
  public String job() {
    return "job";
  }

  @Override
  public String step() {
    return "lines";
  }
}
