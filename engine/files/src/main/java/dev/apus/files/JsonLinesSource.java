package dev.apus.files;

import dev.apus.codec.Codec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The lines of JSON Lines files, as records. A line that cannot be made into one is rejected, and
 * reading goes on. A field that is null or absent is missing, which only an {@code Optional}
 * allows. Instances are immutable.
 */
public final class JsonLinesSource<R extends Record> extends FileSource<R> {
  private final Class<R> type;
  private final JsonRecords<R> json;

  JsonLinesSource(Class<R> type, ReadOptions options) {
    super(options);
    this.type = type;
    json = JsonRecords.of(type, options);
  }

  /** Names the field that a component is read from. See {@link CsvSource#column}. */
  public JsonLinesSource<R> field(String component, String name) {
    return with(changed -> changed.rename(component, name));
  }

  /** See {@link CsvSource#zone}. */
  public JsonLinesSource<R> zone(ZoneId zone) {
    return with(changed -> changed.setZone(zone));
  }

  /** See {@link CsvSource#timePattern}. */
  public JsonLinesSource<R> timePattern(String pattern) {
    return with(changed -> changed.setTimePattern(pattern));
  }

  /** See {@link CsvSource#charset}. */
  public JsonLinesSource<R> charset(Charset charset) {
    return with(changed -> changed.setCharset(TextEncoding.checked(charset)));
  }

  /** See {@link CsvSource#following}. */
  public JsonLinesSource<R> following() {
    return with(ReadOptions::follow);
  }

  /** See {@link CsvSource#inOrder}. */
  public JsonLinesSource<R> inOrder() {
    return with(ReadOptions::readInOrder);
  }

  /** See {@link CsvSource#matching}. */
  public JsonLinesSource<R> matching(String glob) {
    return with(changed -> changed.setInput(new SourcePath(options.input.path, glob)));
  }

  @Override
  public Codec<R> codec() {
    return Codec.ofRecord(type);
  }

  @Override
  JsonLinesSource<R> with(Consumer<ReadOptions> change) {
    return new JsonLinesSource<>(type, options.with(change));
  }

  @Override
  @Nullable RecordCursor<R> cursor(OpenRequest opening) throws IOException {
    return json.open(opening);
  }
}
