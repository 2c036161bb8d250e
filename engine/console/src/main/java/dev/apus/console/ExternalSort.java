package dev.apus.console;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;

import dev.apus.codec.Codec;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of items in bounded memory, by merging sorted runs from temporary files. Items
 * that fit in one run never touch the disk.
 */
final class ExternalSort<T> implements AutoCloseable {
  private static final long RUN_BYTES = 16 << 20;
  private static final int MAX_OPEN_RUNS = 64;

  /** A guess at the heap that an item takes beyond its encoded size. */
  private static final int ITEM_OVERHEAD_BYTES = 128;

  private record SortedRun(Path file, long items) {}

  private final Codec<T> codec;
  private final Comparator<? super T> order;
  private final Supplier<Path> newFolder;
  private final long runBytes;
  private final List<T> held = new ArrayList<>();
  private final Deque<SortedRun> runs = new ArrayDeque<>();
  private final List<DataInputStream> open = new ArrayList<>();
  private @Nullable Path folder;
  private long heldBytes;

  ExternalSort(Codec<T> codec, Comparator<? super T> order, Supplier<Path> newFolder) {
    this(codec, order, newFolder, RUN_BYTES);
  }

  ExternalSort(
      Codec<T> codec, Comparator<? super T> order, Supplier<Path> newFolder, long runBytes) {
    this.codec = codec;
    this.order = order;
    this.newFolder = newFolder;
    this.runBytes = runBytes;
  }

  void add(T item) {
    held.add(item);
    heldBytes += ITEM_OVERHEAD_BYTES + codec.toBytes(item).length;
    if (heldBytes >= runBytes) {
      spill();
    }
  }

  /** All that was added. It is called once, and the result is valid until {@link #close}. */
  Iterator<T> sorted() {
    if (runs.isEmpty()) {
      held.sort(order);
      return held.iterator();
    }
    spill();
    while (runs.size() > MAX_OPEN_RUNS) {
      writeRun(new Merge(MAX_OPEN_RUNS));
      close();
    }
    return new Merge(runs.size());
  }

  /** Closes, and so deletes, the runs that are being read. */
  @Override
  public void close() {
    try {
      for (DataInputStream in : open) {
        in.close();
      }
      open.clear();
    } catch (IOException e) {
      throw TemporaryFolders.unusable(e);
    }
  }

  private void spill() {
    held.sort(order);
    writeRun(held.iterator());
    held.clear();
    heldBytes = 0;
  }

  private void writeRun(Iterator<T> items) {
    if (folder == null) {
      folder = newFolder.get();
    }
    try {
      Path file = Files.createTempFile(folder, "run", null);
      long count = 0;
      try (DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
        for (; items.hasNext(); count++) {
          byte[] bytes = codec.toBytes(items.next());
          out.writeInt(bytes.length);
          out.write(bytes);
        }
      }
      runs.add(new SortedRun(file, count));
    } catch (IOException e) {
      throw TemporaryFolders.unusable(e);
    }
  }

  /** The next item of a run, and how many follow it. */
  private record RunCursor<T>(T item, DataInputStream rest, long following) {}

  /** Takes over the oldest runs, and gives their items in order. */
  private final class Merge implements Iterator<T> {
    private final PriorityQueue<RunCursor<T>> heads =
        new PriorityQueue<>(Comparator.comparing(RunCursor::item, order));

    Merge(int runCount) {
      try {
        for (int i = 0; i < runCount; i++) {
          SortedRun run = runs.remove();
          DataInputStream in =
              new DataInputStream(
                  new BufferedInputStream(Files.newInputStream(run.file(), DELETE_ON_CLOSE)));
          open.add(in);
          advance(in, run.items());
        }
      } catch (IOException e) {
        throw TemporaryFolders.unusable(e);
      }
    }

    @Override
    public boolean hasNext() {
      return !heads.isEmpty();
    }

    @Override
    public T next() {
      RunCursor<T> least = heads.remove();
      try {
        advance(least.rest(), least.following());
      } catch (IOException e) {
        throw TemporaryFolders.unusable(e);
      }
      return least.item();
    }

    private void advance(DataInputStream in, long remaining) throws IOException {
      if (remaining > 0) {
        heads.add(new RunCursor<>(codec.fromBytes(in.readNBytes(in.readInt())), in, remaining - 1));
      }
    }
  }
}
