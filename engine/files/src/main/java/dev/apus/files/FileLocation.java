package dev.apus.files;

import dev.apus.connector.SourceContext;
import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file that a partition was last found in. Its file has what was read, and is the same file as
 * before, or else one that may be a copy of that.
 */
final class FileLocation {
  /** What ties a partition to a file, the strongest first. */
  private enum Tie {
    SAME_NAME_AND_FILE,
    SAME_FILE,
    SAME_NAME,
    COPY
  }

  private static final long NOT_MISSING = Long.MAX_VALUE;

  final String partition;
  final FilePreamble start;
  String file;

  long missingSince = NOT_MISSING;
  boolean isDoubted;
  private boolean isVerified;
  private boolean hasBeenGone;
  private @Nullable FileAttributes identity;

  FileLocation(
      String partition, FilePreamble start, Optional<FileAttributes> known, boolean hasBeenGone) {
    this.partition = partition;
    this.start = start;
    identity = known.orElse(null);
    this.hasBeenGone = hasBeenGone;
    isDoubted = hasBeenGone;
    file = identity == null ? SourceContext.labelOf(partition) : identity.name();
  }

  /** Gives the places of one signature their files, and returns the files that are left. */
  static Collection<Signed> match(List<FileLocation> places, List<Signed> files, FileListing look)
      throws IOException {
    // Where there is no choice, the reader's own check will do.
    if (places.size() == 1 && files.size() == 1 && places.get(0).isStillIn(files.get(0), look)) {
      return List.of();
    }
    Map<String, Signed> free = new TreeMap<>();
    files.forEach(file -> free.put(file.name(), file));
    List<FileLocation> astray = new ArrayList<>(places);
    for (Tie tie : Tie.values()) {
      List<FileLocation> left = new ArrayList<>();
      for (FileLocation place : astray) {
        if (!place.claimAny(free, tie, look)) {
          left.add(place);
        }
      }
      // What has been read furthest fits fewest files, so it chooses first.
      left.sort(Comparator.comparingLong(place -> -place.offset(look)));
      astray = left;
    }
    for (FileLocation place : astray) {
      place.isDoubted = true;
      place.missingSince = Math.min(place.missingSince, look.now);
    }
    return free.values();
  }

  String signature() {
    return partition.substring(partition.lastIndexOf('#') + 1);
  }

  boolean isMissing() {
    return missingSince != NOT_MISSING;
  }

  boolean isStillIn(Signed other, FileListing look) {
    return !isDoubted && file.equals(other.name()) && isSameFileAs(other.identity(), look);
  }

  /**
   * Whether its own file is still there under its name, so that it can only have been truncated.
   */
  boolean hasKeptItsFile(FileListing look) throws IOException {
    try {
      return isSameFileAs(FileAttributes.of(look.input.file(file), file), look);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  void doubt() {
    isDoubted = true;
  }

  private boolean claimAny(Map<String, Signed> free, Tie tie, FileListing look) throws IOException {
    boolean isByName = tie == Tie.SAME_NAME_AND_FILE || tie == Tie.SAME_NAME;
    for (Signed other : isByName ? Stream.ofNullable(free.get(file)).toList() : free.values()) {
      boolean isUnchanged = isVerified && !isDoubted && other.identity().equals(identity);
      if (isUnchanged || (isTiedTo(other, tie, look) && isHeldBy(other, look))) {
        identity = other.identity();
        file = other.name();
        isVerified = isUnchanged || offset(look) > 0;
        isDoubted = hasBeenGone = false;
        missingSince = NOT_MISSING;
        return free.remove(file) != null;
      }
    }
    return false;
  }

  private boolean isTiedTo(Signed other, Tie tie, FileListing look) throws IOException {
    if (tie == Tie.SAME_NAME_AND_FILE || tie == Tie.SAME_FILE) {
      return isSameFileAs(other.identity(), look);
    }
    // After an absence, a few lines in common do not show that a file is a copy.
    return !(hasBeenGone && offset(look) < Fingerprint.BYTES)
        && (tie == Tie.SAME_NAME
            || identity == null
            || offset(look) == 0
            || Rotation.mayRename(look.input, file, other.name())
            || hasKeptItsFile(look));
  }

  private boolean isHeldBy(Signed other, FileListing look) throws IOException {
    FilePosition read = look.positions().get(partition);
    return read == null
        || (read.place.fits(look.headOf(other.name()))
            && SlidingBuffer.holds(look.input.file(other.name()), read.place));
  }

  private boolean isSameFileAs(FileAttributes other, FileListing look) {
    return identity == null
        ? file.equals(other.name())
        : identity.isSameFileAs(other, look.knowsCreation);
  }

  private long offset(FileListing look) {
    FilePosition read = look.positions().get(partition);
    return read == null ? 0 : read.place.offset();
  }
}
