package dev.apus.files;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.apus.connector.SinkWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** One subtask's part of a {@link CsvSink}. What it stages is known by its file name. */
final class CsvFileWriter<R extends Record> implements SinkWriter<R, String> {
  static final long MAX_FILE_CHARS = 64 << 20;

  private record Draft(FileChannel channel, CsvWriter rows) {}

  private final OutputFolder folder;
  private final RowFormat<R> format;
  private @Nullable Draft draft;
  private long chars;

  private CsvFileWriter(OutputFolder folder, RowFormat<R> format) {
    this.folder = folder;
    this.format = format;
  }

  static <R extends Record> CsvFileWriter<R> open(OutputFolder folder, RowFormat<R> format)
      throws IOException {
    try {
      folder.create();
    } catch (IOException e) {
      throw folder.explain(e);
    }
    return new CsvFileWriter<>(folder, format);
  }

  @Override
  public void write(R record) throws IOException {
    try {
      if (draft == null) {
        FileChannel channel = folder.openDraft();
        draft = new Draft(channel, format.begin(Channels.newOutputStream(channel)));
      }
      chars += format.write(record, draft.rows);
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
    Draft finished = requireNonNull(draft);
    try {
      finished.rows.flush();
      finished.channel.force(/* metaData= */ true);
      finished.channel.close();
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
