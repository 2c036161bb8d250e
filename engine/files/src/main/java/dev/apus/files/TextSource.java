package dev.apus.files;

import dev.apus.codec.Codec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines of text files, empty ones too, without their line ends. Each file is a partition, and
 * an offset is a line number, counted from 1. Instances are immutable.
 */
public final class TextSource extends FileSource<String> {
  TextSource(ReadOptions options) {
    super(options);
  }

  /** See {@link CsvSource#charset}. */
  public TextSource charset(Charset charset) {
    return with(changed -> changed.setCharset(TextEncoding.checked(charset)));
  }

  /** See {@link CsvSource#following}. */
  public TextSource following() {
    return with(ReadOptions::follow);
  }

  /** See {@link CsvSource#matching}. */
  public TextSource matching(String glob) {
    return with(changed -> changed.setInput(new SourcePath(options.input.path, glob)));
  }

  @Override
  public Codec<String> codec() {
    return Codec.STRING;
  }

  @Override
  TextSource with(Consumer<ReadOptions> change) {
    return new TextSource(options.with(change));
  }

  @Override
  @Nullable RecordCursor<String> cursor(OpenRequest opening) throws IOException {
    return RecordCursor.ofLines(opening, line -> line);
  }
}
