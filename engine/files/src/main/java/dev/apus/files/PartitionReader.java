package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads one file, which while it is followed may be empty so far, be renamed, or be gone. */
final class PartitionReader<T> implements SourceReader<T, FilePosition> {
  private static final int MAX_SEARCHES = 3;

  private final FileSource<T> source;
  private final String partition;

  /** Without one, the partition is the file of its name. */
  private final @Nullable PartitionTracker<T> catalogue;

  private @Nullable FilePosition from;
  private @Nullable RecordCursor<T> cursor;
  private String name = "";
  private boolean hasAdvanced;
  private Optional<FileAttributes> lastShown;

  PartitionReader(
      FileSource<T> source,
      @Nullable PartitionTracker<T> catalogue,
      String partition,
      @Nullable FilePosition from) {
    this.source = source;
    this.catalogue = catalogue;
    this.partition = partition;
    this.from = from;
    lastShown = from == null ? Optional.empty() : from.file;
  }

  @Override
  public Status read(SourceOutput<T> out) throws IOException {
    for (int searches = 0; searches < MAX_SEARCHES; searches++) {
      try {
        return readOn(out);
      } catch (FileChangedException | NoSuchFileException | AccessDeniedException e) {
        from = hasAdvanced && cursor != null ? cursor.position() : from;
        close();
        // Without a catalogue, the only other place is a file that has taken the name.
        boolean isLost = e instanceof FileChangedException && catalogue == null && searches > 0;
        if (source.isBounded() || isLost || e instanceof AccessDeniedException) {
          throw e instanceof FileSystemException refusal
              ? SourcePath.unreadable(refusal)
              : new ApusException(String.valueOf(e.getMessage()), e);
        }
        if (catalogue != null) {
          catalogue.search(partition, name);
        }
      }
    }
    return Status.CAUGHT_UP;
  }

  /** A position must know its file's latest name, to tell it from a new file that resembles it. */
  @Override
  public boolean hasSkipped() {
    return cursor != null
        && (from != null || hasAdvanced)
        && !lastShown.equals(Optional.of(cursor.scanner.window.content.identity()));
  }

  @Override
  public FilePosition position() {
    FilePosition position = cursor != null ? cursor.position() : requireNonNull(from);
    lastShown = position.file;
    return position;
  }

  @Override
  public void close() throws IOException {
    RecordCursor<T> open = cursor;
    cursor = null;
    IOUtils.close(open);
  }

  private Status readOn(SourceOutput<T> out) throws IOException {
    cursor = cursor != null ? cursor : open();
    RecordCursor<T> records = cursor;
    while (records != null && out.wantsMore() && records.advance(out)) {
      hasAdvanced = true;
    }
    if (catalogue != null && records != null) {
      catalogue.noteUnfinished(
          partition, out.wantsMore() ? records.scanner.unfinished() : Optional.empty());
    }
    Status atEnd = source.isBounded() ? Status.END : Status.CAUGHT_UP;
    return records != null && !out.wantsMore() ? Status.MORE : atEnd;
  }

  private @Nullable RecordCursor<T> open() throws IOException {
    OpenRequest found =
        catalogue != null
            ? catalogue.find(partition)
            : new OpenRequest(
                source.options, partition, from == null ? FilePreamble.PLAIN : from.start);
    if (found == null) {
      return null;
    }
    name = found.name();
    RecordCursor<T> opened = source.cursor(found.at(from));
    if (from == null && catalogue != null && !catalogue.beginsIn(partition, name)) {
      IOUtils.close(opened);
      throw new FileChangedException(
          name + " was replaced just as it was opened. Start the job again.");
    }
    return opened;
  }
}
