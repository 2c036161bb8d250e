package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Drives a source's reader as the engine does, and keeps what it gave. */
final class Reading<T> implements SourceOutput<T>, AutoCloseable {
  record Rejected(String reason, String text) {}

  /** A record or a {@link Rejected}, with its line. */
  record Item(long line, Object value) {}

  private final SourceReader<T, FilePosition> reader;
  private final List<Item> items = new ArrayList<>();
  private long limit;

  /** Opens the source's first partition, at a stored position or at its start. */
  Reading(Source<T, FilePosition> source, byte @Nullable [] position) throws Exception {
    reader =
        source.open(
            source.partitions().get(0),
            position == null ? null : source.positionCodec().fromBytes(position));
  }

  static <T> List<Item> all(Source<T, FilePosition> source) throws Exception {
    try (Reading<T> reading = new Reading<>(source, null)) {
      return reading.rest();
    }
  }

  static <T> List<Object> values(Source<T, FilePosition> source) throws Exception {
    return all(source).stream().map(Item::value).toList();
  }

  static Path append(Path file, byte[] bytes) throws IOException {
    return Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  static Path append(Path file, String text) throws IOException {
    return append(file, text.getBytes(UTF_8));
  }

  static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    }
    return bytes.toByteArray();
  }

  List<Item> next(long count) throws Exception {
    items.clear();
    limit = count;
    reader.read(this);
    return List.copyOf(items);
  }

  List<Item> rest() throws Exception {
    return next(Long.MAX_VALUE);
  }

  byte[] position() {
    return FilePosition.CODEC.toBytes(reader.position());
  }

  @Override
  public boolean wantsMore() {
    return items.size() < limit;
  }

  @Override
  public void emit(T record, long offset) {
    items.add(new Item(offset, record));
  }

  @Override
  public void reject(long offset, String reason, String text) {
    items.add(new Item(offset, new Rejected(reason, text)));
  }

  @Override
  public void close() throws Exception {
    reader.close();
  }
}
