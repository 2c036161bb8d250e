package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Writes records exactly once, as UTF-8 files. Each subtask makes one file an epoch. A file that is
 * visible is whole and final, and may be removed; anything unfinished has a name that starts with a
 * dot, as has the mark that each subtask keeps in the folder. Instances are immutable.
 */
public final class FileSink<T> implements Sink<T, String> {
  private final Path folder;
  private final FileFormat<T> format;
  private final Duration linger;
  private final boolean gzipped;

  private FileSink(Path folder, FileFormat<T> format, Duration linger, boolean gzipped) {
    this.folder = folder;
    this.format = format;
    this.linger = linger;
    this.gzipped = gzipped;
  }

  static <T> FileSink<T> of(Path folder, FileFormat<T> format) {
    return new FileSink<>(folder, format, Duration.ofSeconds(1), /* gzipped= */ false);
  }

  /**
   * Sets how long a file waits for more records after its first. The default is a second.
   *
   * @throws ApusException if it is negative
   */
  public FileSink<T> linger(Duration duration) {
    if (duration.isNegative()) {
      throw new ApusException(
          "A file cannot linger for a negative time, such as " + duration + ".");
    }
    return new FileSink<>(folder, format, duration, gzipped);
  }

  @Override
  public Duration linger() {
    return linger;
  }

  /** Compresses each file, and adds {@code .gz} to its name. */
  public FileSink<T> gzipped() {
    return new FileSink<>(folder, format, linger, /* gzipped= */ true);
  }

  @Override
  public Codec<String> stagedCodec() {
    return Codec.STRING;
  }

  @Override
  public SinkWriter<T, String> open(SinkContext context) throws IOException {
    String extension = format.extension() + (gzipped ? ".gz" : "");
    return new EpochFiles<>(new OutputFolder(folder, context, extension), format, gzipped);
  }

  /**
   * Deletes nothing, since readers may have added up what was published. A mirror begins anew in
   * another folder.
   *
   * @throws ApusException if the folder has files, or has had some from a sink
   */
  @Override
  public void clear(SinkContext context) throws IOException {
    new OutputFolder(folder, context, format.extension()).checkIsUnused();
  }

  <U> FileSink<U> in(FileFormat<U> other) {
    return new FileSink<>(folder, other, linger, gzipped);
  }
}
