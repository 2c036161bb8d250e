package dev.apus.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A digest of each file's first record, which stays the same as the file grows and wherever it
 * goes. All subtasks need those of all files, so they share the work.
 */
final class Signatures {
  /** A file that has a whole record. */
  record Signed(String name, Content.Version version, String signature) {}

  private final Input input;
  private final Cursor.Opener<?> opener;
  private final Map<String, Signed> known = new ConcurrentHashMap<>();

  Signatures(Input input, Cursor.Opener<?> opener) {
    this.input = input;
    this.opener = opener;
  }

  List<Signed> ofAll(List<String> names) throws IOException {
    Path folder = input.folder();
    List<Signed> signed = new ArrayList<>();
    for (String name : names) {
      of(folder, name).ifPresent(signed::add);
    }
    known.keySet().retainAll(new HashSet<>(names));
    return signed;
  }

  Optional<Signed> of(Path folder, String name) throws IOException {
    Path file = folder.resolve(name);
    try {
      Content.Version version = Content.Version.of(file);
      Signed earlier = known.get(name);
      if (earlier != null && earlier.version.equals(version)) {
        return Optional.of(earlier);
      }
      Optional<Signed> signed =
          firstRecordOf(file).map(text -> new Signed(name, version, digestOf(text)));
      signed.ifPresent(found -> known.put(name, found));
      return signed;
    } catch (NoSuchFileException | Changed rotated) {
      return Optional.empty();
    } catch (AccessDeniedException e) {
      throw Input.unreadable(e);
    }
  }

  private Optional<String> firstRecordOf(Path file) throws IOException {
    try (Cursor<?> cursor = opener.open(file, null).orElse(null)) {
      return cursor != null && cursor.scanner().next()
          ? Optional.of(cursor.scanner().text())
          : Optional.empty();
    }
  }

  /** It is in the names of stored partitions. A collision only puts two files on one subtask. */
  private static String digestOf(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return HexFormat.of().toHexDigits(Fingerprint.checksum(bytes, 0, bytes.length));
  }
}
