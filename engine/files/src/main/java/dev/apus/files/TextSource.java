package dev.apus.files;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lines of text files, empty ones too, without their line ends. A partition's name is its
 * file's name, and an offset is a line number, counted from 1. Instances are immutable.
 */
public final class TextSource implements Source<String, FilePosition> {
  private final Input input;

  TextSource(Input input) {
    this.input = input;
  }

  /** Keeps reading as files grow and appear. A last line with no line end waits for one. */
  public TextSource following() {
    return new TextSource(input.followed());
  }

  @Override
  public Codec<String> codec() {
    return Codec.STRING;
  }

  @Override
  public Codec<FilePosition> positionCodec() {
    return FilePosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return !input.following();
  }

  @Override
  public List<String> partitions() throws IOException {
    return input.names();
  }

  @Override
  public SourceReader<String, FilePosition> open(
      String partition, @Nullable FilePosition position) {
    return new PartitionReader<>(input, partition, position, this::cursor);
  }

  @Override
  public void check() throws IOException {
    input.check(this::cursor);
  }

  @Override
  public Optional<Extent> extent(String partition, @Nullable FilePosition position)
      throws IOException {
    return Optional.of(input.extent(partition, position));
  }

  private Optional<Cursor<String>> cursor(Path file, @Nullable FilePosition position)
      throws IOException {
    return RecordScanner.open(file, input.following(), position, RecordEnds.NO_CELLS)
        .map(Lines::new);
  }

  private record Lines(RecordScanner scanner) implements Cursor<String> {
    @Override
    public boolean advance(SourceOutput<String> out) throws IOException {
      if (!scanner.next()) {
        return false;
      }
      String fault = scanner.fault();
      if (fault == null) {
        out.emit(scanner.text(), scanner.line());
      } else {
        out.reject(scanner.line(), fault, scanner.text());
      }
      return true;
    }

    @Override
    public FilePosition position() {
      return scanner.position();
    }

    @Override
    public void close() throws IOException {
      scanner.close();
    }
  }
}
