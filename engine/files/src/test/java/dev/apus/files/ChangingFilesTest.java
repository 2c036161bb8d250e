package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.connector.Source;
import dev.apus.files.Reading.Item;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that changes under a reader is read on where that is right, and otherwise reported. */
class ChangingFilesTest {
  @TempDir Path folder;

  @Test
  void aRewriteIsNoticedEvenIfTheFileGrew() throws Exception {
    Path file = Reading.append(folder.resolve("in.log"), "same\n".repeat(1000) + "old\n");
    TextSource source = Text.lines(file).following();
    try (Reading<String> running = new Reading<>(source, null)) {
      running.rest();
      byte[] position = running.position();
      Files.writeString(file, "same\n".repeat(1000) + "new\nmore\n");
      assertThatThrownBy(running::rest).hasMessageContaining("in.log was replaced or edited");
      try (Reading<String> restarted = new Reading<>(source, position)) {
        assertThatThrownBy(restarted::rest).hasMessageContaining("in.log was replaced or edited");
      }
    }
  }

  @Test
  void truncationInTheMiddleOfReadingIsNotTheEnd() throws Exception {
    Path file = Reading.append(folder.resolve("in.log"), "line\n".repeat(100_000));
    try (Reading<String> reading = new Reading<>(Text.lines(file), null)) {
      reading.next(1);
      Files.writeString(file, "line\n");
      assertThatThrownBy(reading::rest).hasMessageContaining("in.log was truncated");
    }
  }

  @Test
  void aLongerCopyMayTakeTheFilesPlace() throws Exception {
    Path file = Reading.append(folder.resolve("in.log"), "a\n");
    try (Reading<String> reading = new Reading<>(Text.lines(folder).following(), null)) {
      reading.rest();
      Files.delete(file);
      assertThat(reading.rest()).isEmpty();
      Files.move(Reading.append(folder.resolve(".copy"), "a\nb\n"), file);
      assertThat(reading.rest()).containsExactly(new Item(2, "b"));
    }
  }

  @Test
  void aLastLineThatWasTakenAsWholeMayOnlyGetItsLineEnd() throws Exception {
    Path file = Reading.append(folder.resolve("in.log"), "gre");
    byte[] position;
    try (Reading<String> reading = new Reading<>(Text.lines(file), null)) {
      reading.next(1);
      position = reading.position();
    }
    Files.writeString(file, "gre\r\nblue\n");
    try (Reading<String> reading = new Reading<>(Text.lines(file), position)) {
      assertThat(reading.rest()).containsExactly(new Item(2, "blue"));
    }
    Files.writeString(file, "green\n");
    try (Reading<String> reading = new Reading<>(Text.lines(file), position)) {
      assertThatThrownBy(reading::rest).hasMessageContaining("has grown since");
    }
  }

  @Test
  void aLineThatIsTooLongWaitsForItsEndAndIsRejectedOnce() throws Exception {
    Path file = Reading.append(folder.resolve("in.log"), "a\n" + "x".repeat(5 << 20));
    TextSource source = Text.lines(file).following();
    try (Reading<String> running = new Reading<>(source, null)) {
      assertThat(running.rest()).containsExactly(new Item(1, "a"));
      byte[] position = running.position();
      Reading.append(file, "x\nb\n");
      try (Reading<String> restarted = new Reading<>(source, position)) {
        assertThat(running.rest())
            .isEqualTo(restarted.rest())
            .map(Item::line)
            .containsExactly(2L, 3L);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void progressIsCountedInBytesOnTheDisk(boolean gzipped) throws Exception {
    byte[] content = "line\r\n".repeat(1000).getBytes(UTF_8);
    Path file = Files.write(folder.resolve("in"), gzipped ? Reading.gzip(content) : content);
    TextSource source = Text.lines(file);
    long size = Files.size(file);
    assertThat(source.extent("in", null)).contains(new Source.Extent(0, size));
    try (Reading<String> reading = new Reading<>(source, null)) {
      for (long done : List.of((size + 1) / 2, size)) {
        reading.next(500);
        assertThat(source.extent("in", source.positionCodec().fromBytes(reading.position())))
            .contains(new Source.Extent(done, size));
      }
    }
  }
}
