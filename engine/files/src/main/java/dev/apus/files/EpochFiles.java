package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.apus.connector.SinkWriter;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** One subtask's part of a {@link FileSink}. What it stages is known by its file name. */
final class EpochFiles<R> implements SinkWriter<R, String> {
  static final long MAX_FILE_BYTES = 64 << 20;

  private static final int GZIP_BUFFER_BYTES = 32 << 10;

  private record Draft<R>(
      FileChannel channel, CountingOutputStream bytes, Writer text, Consumer<R> rows) {}

  private final OutputFolder folder;
  private final boolean gzipped;
  private final FileFormat<R> format;
  private @Nullable Draft<R> draft;

  EpochFiles(OutputFolder folder, FileFormat<R> format, boolean gzipped) throws IOException {
    this.folder = folder;
    this.format = format;
    this.gzipped = gzipped;
    try {
      folder.open();
    } catch (IOException e) {
      throw folder.explain(e);
    }
  }

  @Override
  public void write(R record) throws IOException {
    try {
      if (draft == null) {
        FileChannel channel = folder.openDraft();
        // Closing the text ends a gzip stream, and the channel is synced after that.
        OutputStream plain = CloseShieldOutputStream.wrap(Channels.newOutputStream(channel));
        CountingOutputStream bytes =
            new CountingOutputStream(
                gzipped ? new GZIPOutputStream(plain, GZIP_BUFFER_BYTES) : plain);
        Writer text = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8));
        draft = new Draft<>(channel, bytes, text, format.begin(text));
      }
      draft.rows.accept(record);
    } catch (IOException e) {
      throw folder.explain(e);
    } catch (UncheckedIOException e) {
      throw folder.explain(requireNonNull(e.getCause()));
    }
  }

  @Override
  public boolean isFull() {
    return draft != null && draft.bytes.getByteCount() >= MAX_FILE_BYTES;
  }

  @Override
  public String prepare(long epoch) throws IOException {
    Draft<R> finished = requireNonNull(draft);
    try {
      finished.text.close();
      finished.channel.force(/* metaData= */ true);
      finished.channel.close();
      String staged = folder.stageDraft(epoch);
      draft = null;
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
