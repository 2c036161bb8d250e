package dev.apus.files;

import static java.util.Objects.requireNonNull;

import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds back a new file that is a rotation's copy, or may turn out to be one. */
final class RotatedCopies {
  /** Since when each waiting file has been as it is. */
  final Map<Signed, Long> waiting = new HashMap<>();

  /** Where each file ends that has only repeated the start of its original. */
  private final Map<Signed, Fingerprint> copies = new HashMap<>();

  void forgetAllBut(List<Signed> files) {
    waiting.keySet().retainAll(new HashSet<>(files));
    copies.keySet().retainAll(new HashSet<>(files));
  }

  /** A rotation that copies or compresses has both files for a while, and then only the copy. */
  boolean mustWait(Signed file, List<FileLocation> alike, FileListing look, boolean isPatient)
      throws IOException {
    boolean mayBeCopy = isPatient && Rotation.isRotated(look.input, file.name());
    for (FileLocation place : alike) {
      boolean isSuccessor = file.name().equals(Rotation.baseOf(place.file));
      mayBeCopy =
          mayBeCopy || place.isMissing() || (!isSuccessor && beginsAs(place.file, file, look));
    }
    // At a start nothing has been watched, so a file's own time has to tell.
    boolean mayWait = isPatient || look.isRecent(file.identity().modified() / 1_000_000);
    if (mayBeCopy
        && mayWait
        && !copies.containsKey(file)
        && look.isRecent(waiting.computeIfAbsent(file, unused -> look.now))) {
      return true;
    }
    waiting.remove(file);
    return false;
  }

  /** Logrotate's {@code copy} leaves the original, whose content may since have moved to a copy. */
  boolean isCopy(Signed file, List<FileLocation> alike, FileListing look) throws IOException {
    String base = Rotation.baseOf(file.name());
    Path original = look.input.file(base);
    if (base.equals(file.name())
        || Files.notExists(original)
        || (look.knowsCreation
            && file.identity().created() < FileAttributes.of(original, base).created())) {
      return false;
    }
    for (String name :
        Stream.concat(Stream.of(base), alike.stream().map(one -> one.file)).toList()) {
      if (Rotation.baseOf(name).equals(base) && beginsAs(name, file, look)) {
        if (!copies.containsKey(file)) {
          copies.put(file, SlidingBuffer.atEndOf(look.input.file(file.name())).place());
        }
        if (SlidingBuffer.holds(look.input.file(name), requireNonNull(copies.get(file)))) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean beginsAs(String original, Signed file, FileListing look)
      throws IOException {
    byte[] start = look.headOf(file.name());
    int mismatch = Arrays.mismatch(look.headOf(original), start);
    return start.length > 0 && (mismatch < 0 || mismatch == start.length);
  }
}
