package dev.apus.files;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the sources of all formats share. On its own it knows files by name. A job reads through
 * {@link #forSubtask}, which knows them by content.
 */
abstract class FileSource<T> implements Source<T, FilePosition> {
  final ReadOptions options;
  final Signatures signatures = new Signatures(this);

  FileSource(ReadOptions options) {
    this.options = options;
  }

  /** Returns null if too little of the file is there to tell its format. */
  abstract @Nullable RecordCursor<T> cursor(OpenRequest opening) throws IOException;

  abstract FileSource<T> with(Consumer<ReadOptions> change);

  @Override
  public Codec<FilePosition> positionCodec() {
    return FilePosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return !options.following;
  }

  @Override
  public boolean isSequential() {
    return options.isInOrder;
  }

  @Override
  public List<String> partitions() throws IOException {
    return options.input.names(options);
  }

  @Override
  public SourceReader<T, FilePosition> open(String partition, @Nullable FilePosition position) {
    return new PartitionReader<>(this, null, partition, position);
  }

  @Override
  public void check() throws IOException {
    new SourceValidator(with(ReadOptions::beWary)).check();
  }

  @Override
  public List<String> largestPartitions(int limit) throws IOException {
    Path folder = options.input.folder();
    Stream<String> largest =
        partitions().stream()
            .map(name -> Map.entry(name, -folder.resolve(name).toFile().length()))
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey);
    return signatures.ofAll(largest.limit(limit).toList()).stream()
        .map(file -> file.name() + SourceContext.TAG + file.signature())
        .toList();
  }

  /** Counts bytes as they lie on the disk. */
  @Override
  public Optional<Extent> extent(String partition, @Nullable FilePosition at) throws IOException {
    Path file = options.input.file(partition);
    long size = Files.size(file);
    long done = at == null ? 0 : FileContent.storedBytesBefore(file, at.place.offset());
    return Optional.of(new Extent(Math.min(done, size), size));
  }

  @Override
  public Source<T, FilePosition> forSubtask(SourceContext<FilePosition> context) {
    // It agrees with files' times at a start, and setting the system's clock shortens no wait.
    long base = System.currentTimeMillis() - System.nanoTime() / 1_000_000;
    FileSource<T> files = context.edition() == 1 ? with(ReadOptions::readAsFirstEdition) : this;
    return new PartitionTracker<>(files, context, () -> base + System.nanoTime() / 1_000_000);
  }
}
