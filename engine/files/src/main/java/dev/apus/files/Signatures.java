package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.files.HeaderSearch.Lacking;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs a source's files. All subtasks need that of all files, so they share the work. */
final class Signatures {
  private static final Logger LOG = LoggerFactory.getLogger(Signatures.class);

  /** Of all files that may need another's header. One subtask has them, and so knows the last. */
  private static final String HEADLESS = "headless";

  /**
   * A file that has a whole record.
   *
   * @param signature a digest of that, which stays the same as the file grows and wherever it goes
   * @param header its own, if it has one
   * @param proof the end of the bytes that the signature rests on
   */
  record Signed(FileAttributes identity, String signature, String header, Fingerprint proof) {
    String name() {
      return identity.name();
    }

    Signed as(FileAttributes grown) {
      return new Signed(grown, signature, header, proof);
    }

    boolean isHeadless() {
      return signature.equals(HEADLESS);
    }
  }

  private record Finding(
      FileAttributes identity, @Nullable Signed signed, Optional<UnfinishedRecord> unfinished) {
    static Finding of(Signed signed) {
      return new Finding(signed.identity(), signed, Optional.empty());
    }
  }

  /** The latest that was seen under each file's name. */
  final Map<String, String> headers = new ConcurrentHashMap<>();

  private final FileSource<?> source;
  private final Map<String, Finding> known = new ConcurrentHashMap<>();

  Signatures(FileSource<?> source) {
    this.source = source;
  }

  List<Signed> ofAll(List<String> names) throws IOException {
    Path folder = source.options.input.folder();
    List<Signed> all = new ArrayList<>();
    for (String name : names) {
      Optional.ofNullable(find(folder.resolve(name), name)).ifPresent(all::add);
    }
    // One that is not asked for may be a rotated file that some subtask still reads.
    Set<String> asked = new HashSet<>(names);
    known.keySet().removeIf(name -> !asked.contains(name) && Files.notExists(folder.resolve(name)));
    headers.keySet().retainAll(known.keySet());
    return all;
  }

  /** The files that could not be signed because their header or first record has no end yet. */
  Map<String, UnfinishedRecord> unfinishedAmong(List<String> names) {
    Map<String, UnfinishedRecord> found = new HashMap<>();
    for (String name : names) {
      Optional.ofNullable(known.get(name))
          .flatMap(Finding::unfinished)
          .ifPresent(record -> found.put(name, record));
    }
    return found;
  }

  @Nullable Signed of(String name) throws IOException {
    return find(source.options.input.file(name), name);
  }

  /** For a file that need not be input at all. */
  @Nullable Signed ofRelative(String name) throws IOException {
    try {
      return Files.isRegularFile(source.options.input.file(name)) ? of(name) : null;
    } catch (ApusException notRotatedInput) {
      return null;
    }
  }

  private @Nullable Signed find(Path file, String name) throws IOException {
    try {
      FileAttributes now = FileAttributes.of(file, name);
      Finding earlier = known.get(name);
      Signed signed = earlier == null ? null : earlier.signed;
      if (earlier == null || !earlier.identity.equals(now)) {
        boolean hasGrown = signed != null && SlidingBuffer.holds(file, signed.proof);
        Finding found = signed != null && hasGrown ? Finding.of(signed.as(now)) : sign(now);
        known.put(name, found);
        signed = found.signed;
      }
      return signed;
    } catch (NoSuchFileException | FileChangedException rotated) {
      return null;
    } catch (FileSystemException e) {
      throw SourcePath.unreadable(e);
    }
  }

  private Finding sign(FileAttributes file) throws IOException {
    ReadOptions options = source.options;
    FilePreamble start =
        FilePreamble.PLAIN.in(options.isFirstEdition ? charsetOfFirstEdition(file.name()) : "");
    try (RecordCursor<?> cursor = source.cursor(new OpenRequest(options, file.name(), start))) {
      if (cursor != null && !cursor.hasPassedData) {
        headers.put(file.name(), cursor.header);
      }
      if (cursor == null || !(cursor.hasPassedData || cursor.scanner.next())) {
        return new Finding(
            file, null, cursor == null ? unfinishedHeaderOf(file) : cursor.scanner.unfinished());
      }
      String signature = cursor.hasPassedData ? HEADLESS : cursor.scanner.digest();
      return Finding.of(new Signed(file, signature, cursor.header, cursor.position().place));
    } catch (ApusException e) {
      boolean lacksHeader = e instanceof Lacking && !options.isFirstEdition;
      if (lacksHeader && e instanceof Lacking lacking && lacking.searched != null) {
        return Finding.of(new Signed(file, HEADLESS, "", lacking.searched));
      }
      // A header may still come. And rotation may shred a file, or compress it in another way.
      if (!options.following || !(lacksHeader || Rotation.isRotated(options.input, file.name()))) {
        throw e;
      }
      LOG.warn("A file is left out until it changes. {}", e.getMessage());
      return new Finding(file, null, Optional.empty());
    }
  }

  /** For a file of which too little is there to tell its format. */
  private Optional<UnfinishedRecord> unfinishedHeaderOf(FileAttributes file) throws IOException {
    if (file.size() == 0) {
      return Optional.empty();
    }
    OpenRequest opening = new OpenRequest(source.options, file.name(), FilePreamble.PLAIN);
    try (RecordScanner top = RecordScanner.open(opening, source.options.separators)) {
      while (top != null && top.line() <= RecordScanner.TOP_LINES) {
        if (!top.next()) {
          return top.unfinished();
        }
      }
      return Optional.empty();
    }
  }

  /**
   * 0.1 put digests of text into its partitions' names. A subtask must know another's file without
   * its position, so this says how 0.1 decoded it. No record is read so.
   */
  private String charsetOfFirstEdition(String name) throws IOException {
    OpenRequest opening = new OpenRequest(source.options, name, FilePreamble.PLAIN.in("UTF-8"));
    byte[] head = FileContent.headOf(opening.file());
    if (head.length >= 2 && (head[0] == 0) != (head[1] == 0)) {
      return head[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    try (RecordScanner lines = RecordScanner.open(opening, RecordEnds.NO_CELLS)) {
      while (lines != null && lines.line() <= RecordScanner.TOP_LINES && lines.next()) {
        if (lines.text().chars().anyMatch(c -> c > 127)) {
          return lines.isUndecodable() ? "windows-1252" : "UTF-8";
        }
      }
    }
    return "UTF-8";
  }
}
