package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads one file, which while it is followed may be empty so far, be renamed, or be gone. */
final class PartitionReader<T> implements SourceReader<T, FilePosition>, Closeable {
  private static final int MAX_SEARCHES = 3;

  private final Input input;
  private final Whereabouts whereabouts;
  private final Cursor.Opener<T> opener;
  private @Nullable FilePosition from;
  private @Nullable Cursor<T> cursor;
  private String name = "";
  private boolean hasAdvanced;

  PartitionReader(
      Input input, Whereabouts whereabouts, @Nullable FilePosition from, Cursor.Opener<T> opener) {
    this.input = input;
    this.whereabouts = whereabouts;
    this.from = from;
    this.opener = opener;
  }

  @Override
  public Status read(SourceOutput<T> out) throws IOException {
    for (int searches = 0; searches < MAX_SEARCHES; searches++) {
      try {
        return readOn(out);
      } catch (Changed | NoSuchFileException | AccessDeniedException e) {
        from = hasAdvanced && cursor != null ? cursor.position() : from;
        close();
        if (e instanceof AccessDeniedException || !input.following() || !whereabouts.search(name)) {
          failUnlessDeletedWhileFollowed(e);
          break;
        }
      }
    }
    return Status.CAUGHT_UP;
  }

  /** Throws what the first reads would throw about the file as a whole. */
  void check() throws IOException {
    try {
      Cursor<T> records = cursor();
      if (records != null) {
        records.check(name);
      }
    } catch (Changed rotated) {
      close();
    } catch (NoSuchFileException | AccessDeniedException e) {
      failUnlessDeletedWhileFollowed(e);
    }
  }

  @Override
  public FilePosition position() {
    return cursor != null ? cursor.position() : requireNonNull(from, "Nothing has been read");
  }

  @Override
  public void close() throws IOException {
    Cursor<T> open = cursor;
    cursor = null;
    if (open != null) {
      open.close();
    }
  }

  private Status readOn(SourceOutput<T> out) throws IOException {
    Cursor<T> records = cursor();
    while (records != null) {
      if (!out.wantsMore()) {
        return Status.MORE;
      }
      if (!records.advance(out)) {
        break;
      }
      hasAdvanced = true;
    }
    return input.following() ? Status.CAUGHT_UP : Status.END;
  }

  private @Nullable Cursor<T> cursor() throws IOException {
    Optional<String> found = cursor == null ? whereabouts.name() : Optional.empty();
    if (found.isPresent()) {
      name = found.get();
      cursor = opener.open(input.file(name), from).orElse(null);
      if (from == null && !whereabouts.confirms(name)) {
        throw new Changed(name + " was replaced just as it was opened. Start the job again.");
      }
    }
    return cursor;
  }

  /** The next listing of the folder drops a deleted file. */
  private void failUnlessDeletedWhileFollowed(IOException e) {
    if (!(e instanceof FileSystemException refusal)) {
      throw new ApusException(String.valueOf(e.getMessage()), e);
    }
    if (!(input.following() && e instanceof NoSuchFileException)) {
      throw Input.unreadable(refusal);
    }
  }
}
