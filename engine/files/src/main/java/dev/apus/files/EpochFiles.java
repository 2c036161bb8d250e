package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** One subtask's part of a {@link FileSink}. What it stages is known by its file name. */
final class EpochFiles<R> implements SinkWriter<R, String> {
  static final long MAX_FILE_CHARS = 64 << 20;

  private static final int GZIP_BUFFER_BYTES = 32 << 10;

  private record Draft<R>(FileChannel channel, OutputStream bytes, FileFormat.Rows<R> rows) {}

  private final OutputFolder folder;
  private final boolean gzipped;
  private final FileFormat<R> format;
  private @Nullable Draft<R> draft;
  private long chars;

  private EpochFiles(OutputFolder folder, FileFormat<R> format, boolean gzipped) {
    this.folder = folder;
    this.format = format;
    this.gzipped = gzipped;
  }

  static <R> EpochFiles<R> open(OutputFolder folder, FileFormat<R> format, boolean gzipped)
      throws IOException {
    try {
      folder.open();
    } catch (IOException e) {
      throw folder.explain(e);
    }
    return new EpochFiles<>(folder, format, gzipped);
  }

  @Override
  public void write(R record) throws IOException {
    try {
      if (draft == null) {
        FileChannel channel = folder.openDraft();
        OutputStream plain = Channels.newOutputStream(channel);
        OutputStream bytes = gzipped ? new GZIPOutputStream(plain, GZIP_BUFFER_BYTES) : plain;
        draft = new Draft<>(channel, bytes, format.begin(bytes));
      }
      chars += draft.rows.write(record);
    } catch (IOException e) {
      throw folder.explain(e);
    } catch (UncheckedIOException e) {
      throw folder.explain(requireNonNull(e.getCause()));
    }
  }

  @Override
  public boolean isFull() {
    return chars >= MAX_FILE_CHARS;
  }

  @Override
  public String prepare(long epoch) throws IOException {
    Draft<R> finished = requireNonNull(draft);
    try {
      finished.rows.flush();
      if (finished.bytes instanceof GZIPOutputStream gzip) {
        gzip.finish();
      }
      finished.channel.force(/* metaData= */ true);
      finished.bytes.close();
      String staged = folder.stageDraft(epoch);
      draft = null;
      chars = 0;
      return staged;
    } catch (IOException e) {
      throw folder.explain(e);
    }
  }

  @Override
  public void publish(String staged) throws IOException {
    try {
      folder.publish(staged);
    } catch (IOException e) {
      throw folder.explain(e);
    }
  }

  @Override
  public void discardAbandoned() throws IOException {
    folder.discardAbandoned();
  }

  /** Staged files stay, since the journal may name them. */
  @Override
  public void close() throws IOException {
    if (draft != null) {
      draft.channel.close();
      draft = null;
      folder.deleteDraft();
    }
  }
}
