package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.connector.SourceContext;
import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at a source's files: what is there, and what it fetches at most once. */
final class FileListing {
  /** How long content may be on its way: between two names, into a copy, or being written anew. */
  static final long SETTLING_MILLIS = 2000;

  /** The input's files that fall to this subtask, and then those beside it. */
  final List<Signed> files = new ArrayList<>();

  /** Those that a single file may have been rotated to. They are never new partitions. */
  final Set<Signed> beside = new HashSet<>();

  /** By name, the input's files whose first record is not whole. One subtask has them all. */
  final Map<String, UnfinishedRecord> unsigned;

  final SourcePath input;
  final long now;
  final boolean knowsCreation;
  private final SourceContext<FilePosition> context;
  private final Map<String, byte[]> heads = new HashMap<>();
  private @Nullable Map<String, FilePosition> positions;

  FileListing(
      FileSource<?> source,
      SourceContext<FilePosition> context,
      Collection<FileLocation> places,
      long now)
      throws IOException {
    this.context = context;
    this.now = now;
    input = source.options.input;
    // A followed file may be between a rotation's renaming and its creating anew.
    boolean isAway =
        !source.isBounded() && Files.notExists(input.path) && !input.relatives().isEmpty();
    List<String> names = isAway ? List.of() : source.partitions();
    files.addAll(source.signatures.ofAll(names));
    files.removeIf(file -> !context.owns(SourceContext.TAG + file.signature()));
    unsigned =
        context.owns(SourceContext.TAG) ? source.signatures.unfinishedAmong(names) : Map.of();
    // Where the JDK cannot tell when a file was created, it gives its last change, or 0.
    FileAttributes folder = FileAttributes.of(input.folder(), "");
    knowsCreation = folder.created() > 0 && folder.created() != folder.modified();
    // A single file's folder may be huge, so it is not listed while that file is all there is.
    FileLocation only = places.size() == 1 && files.size() == 1 ? places.iterator().next() : null;
    if (places.size() + files.size() > 0 && (only == null || !only.isStillIn(files.get(0), this))) {
      for (String name : input.relatives()) {
        Signed relative = names.contains(name) ? null : source.signatures.ofRelative(name);
        Optional.ofNullable(relative).filter(beside::add).ifPresent(files::add);
      }
    }
  }

  /** Whether what began at a time may still be under way. */
  boolean isRecent(long time) {
    return now - time < SETTLING_MILLIS;
  }

  /** Those of partitions that have gone too. Files that merely grow need none. */
  Map<String, FilePosition> positions() {
    if (positions == null) {
      positions = new HashMap<>(context.positionsOfGone());
      positions.putAll(context.positions());
    }
    return positions;
  }

  byte[] headOf(String file) throws IOException {
    if (!heads.containsKey(file)) {
      heads.put(file, FileContent.headOf(input.file(file)));
    }
    return requireNonNull(heads.get(file));
  }
}
