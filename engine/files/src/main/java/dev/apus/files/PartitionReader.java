package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Reads one file, which while it is followed may be empty so far, or have just been deleted. */
final class PartitionReader<T> implements SourceReader<T, FilePosition>, Closeable {
  private final Input input;
  private final String name;
  private final @Nullable FilePosition from;
  private final Cursor.Opener<T> opener;
  private @Nullable Cursor<T> cursor;

  PartitionReader(Input input, String name, @Nullable FilePosition from, Cursor.Opener<T> opener) {
    this.input = input;
    this.name = name;
    this.from = from;
    this.opener = opener;
  }

  @Override
  public Status read(SourceOutput<T> out) throws IOException {
    try {
      Cursor<T> records = cursor();
      while (records != null) {
        if (!out.wantsMore()) {
          return Status.MORE;
        }
        if (!records.advance(out)) {
          break;
        }
      }
    } catch (NoSuchFileException | AccessDeniedException e) {
      failUnlessDeletedWhileFollowed(e);
    }
    return input.following() ? Status.CAUGHT_UP : Status.END;
  }

  /** Throws what the first read would throw about the file as a whole. */
  void check() throws IOException {
    try {
      Cursor<T> records = cursor();
      if (records != null) {
        records.check(name);
      }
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
    if (cursor != null) {
      cursor.close();
    }
  }

  private @Nullable Cursor<T> cursor() throws IOException {
    if (cursor == null) {
      cursor = opener.open(input.file(name), from).orElse(null);
    }
    return cursor;
  }

  /** The next listing of the folder drops a deleted file. */
  private void failUnlessDeletedWhileFollowed(FileSystemException e) {
    if (!(input.following() && e instanceof NoSuchFileException)) {
      throw Input.unreadable(e);
    }
  }
}
