package dev.apus.files;

import dev.apus.ApusException;
import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out, for one look, what files take over from those written before a rotation. */
final class Predecessors {
  /** Of files that were changed at one time, a higher number is the older. */
  private static final Comparator<Signed> BY_AGE =
      Comparator.comparingLong((Signed file) -> file.identity().modified())
          .thenComparing(Signed::name, Comparator.reverseOrder());

  private final FileSource<?> source;
  private final ReadOptions options;
  private final Map<String, FilePreamble> starts;
  private final Function<String, Optional<String>> pastHeaders;
  private final Set<String> listed = new HashSet<>();
  private final Map<String, NavigableSet<Signed>> rotatedByBase = new HashMap<>();

  /** Takes the starts of the files that are being read, and the headers that names once had. */
  Predecessors(
      FileSource<?> source,
      Map<String, FilePreamble> starts,
      Function<String, Optional<String>> pastHeaders) {
    this.source = source;
    this.starts = starts;
    this.pastHeaders = pastHeaders;
    options = source.options;
  }

  FilePreamble startOf(Signed file) throws IOException {
    boolean mayGoOn = file.isHeadless() || (options.following && file.header().isEmpty());
    if (mayGoOn && !starts.containsKey(file.name())) {
      starts.put(file.name(), takeOver(file, Rotation.baseOf(file.name())));
    }
    return starts.getOrDefault(file.name(), FilePreamble.PLAIN);
  }

  private FilePreamble takeOver(Signed file, String base) throws IOException {
    Signed before = predecessorOf(file, base);
    boolean isTorn = options.following && before != null && endsMidLine(before);
    String header = file.isHeadless() && before != null ? lastHeaderOf(before) : "";
    if (file.isHeadless() && header.isEmpty()) {
      header = pastHeaders.apply(base).orElse("");
    }
    FilePreamble start = new FilePreamble("", header, isTorn);
    // What is above a header of the file's own is a title, unless it fits a log that was rotated.
    boolean isLog = before == null || before.name().startsWith(base);
    try {
      return file.header().isEmpty() || (isLog && probe(file, start, isTorn ? 2 : 1).records > 0)
          ? start
          : FilePreamble.PLAIN;
    } catch (ApusException isTitle) {
      return FilePreamble.PLAIN;
    }
  }

  private @Nullable Signed predecessorOf(Signed file, String base) throws IOException {
    String folder = base.substring(0, base.lastIndexOf('/') + 1);
    if (listed.add(folder)) {
      for (String entry : SourcePath.entriesOf(options.input.file(folder))) {
        String name = folder + entry;
        Signed other =
            Rotation.isRotated(options.input, name) ? source.signatures.ofRelative(name) : null;
        if (other != null) {
          rotatedByBase
              .computeIfAbsent(Rotation.baseOf(name), key -> new TreeSet<>(BY_AGE))
              .add(other);
        }
      }
    }
    Signed before = rotatedByBase.getOrDefault(base, new TreeSet<>(BY_AGE)).lower(file);
    // A copy of the file did not come before it.
    return before == null || SlidingBuffer.holds(options.input.file(file.name()), before.proof())
        ? null
        : before;
  }

  private boolean endsMidLine(Signed file) throws IOException {
    SlidingBuffer end = SlidingBuffer.atEndOf(options.input.file(file.name()));
    // A zero is the upper half of a line end in UTF-16.
    return end.start() > 0 && "\0\r\n".indexOf(end.bytes[end.start() - 1] & 0xff) < 0;
  }

  private String lastHeaderOf(Signed file) throws IOException {
    FilePreamble start = startOf(file);
    return file.isHeadless() && start.header().isEmpty()
        ? ""
        : probe(file, start, Long.MAX_VALUE).header;
  }

  private TrialRead<?> probe(Signed file, FilePreamble start, long rows) throws IOException {
    return TrialRead.of(
        source.cursor(new OpenRequest(options, file.name(), start)), seen -> seen.rows < rows);
  }
}
