package dev.apus.files;

import dev.apus.files.Signatures.Signed;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out, for one look, what files take over from those written before a rotation. */
final class Predecessors {
  private final FileSource<?> source;
  private final Options options;
  private final Map<String, Start> starts;
  private final Function<String, Optional<String>> pastHeaders;
  private final Map<String, Map<String, List<String>>> rotatedByFolder = new HashMap<>();

  /** Takes the starts of the files that are being read, and the headers that names once had. */
  Predecessors(
      FileSource<?> source,
      Map<String, Start> starts,
      Function<String, Optional<String>> pastHeaders) {
    this.source = source;
    this.starts = starts;
    this.pastHeaders = pastHeaders;
    options = source.options;
  }

  Start startOf(Signed file) throws IOException {
    // Files whose times are equal would otherwise be each other's predecessors for ever.
    Start known = starts.putIfAbsent(file.name(), Start.PLAIN);
    if (known != null || !(file.isHeadless() || (options.following && file.header().isEmpty()))) {
      return known != null ? known : Start.PLAIN;
    }
    Signed before = predecessorOf(file);
    boolean isTorn = options.following && before != null && endsMidLine(before);
    String header = file.isHeadless() && before != null ? lastHeaderOf(before) : "";
    if (file.isHeadless() && header.isEmpty()) {
      header = pastHeaders.apply(Rotation.baseOf(file.name())).orElse("");
    }
    Start start = new Start("", header, isTorn);
    // What is above a header of the file's own may be rows, or a title.
    if (file.header().isEmpty() || probe(file, start, isTorn ? 2 : 1).records > 0) {
      starts.put(file.name(), start);
    }
    return startOf(file);
  }

  private @Nullable Signed predecessorOf(Signed file) throws IOException {
    String base = Rotation.baseOf(file.name());
    boolean isInSeries = base.equals(file.name()) || Rotation.isRotated(options.input, file.name());
    Signed latest = null;
    for (String name : isInSeries ? rotatedFrom(base) : List.<String>of()) {
      Signed other = source.signatures.ofRelative(name);
      long modified = other == null ? Long.MAX_VALUE : other.identity().modified();
      // Neither the file itself nor a copy of it came before it.
      if (other != null
          && modified <= file.identity().modified()
          && (latest == null || modified > latest.identity().modified())
          && !Window.holds(options.input.file(file.name()), other.proof())) {
        latest = other;
      }
    }
    return latest;
  }

  private List<String> rotatedFrom(String base) throws IOException {
    String folder = base.substring(0, base.lastIndexOf('/') + 1);
    Map<String, List<String>> rotated = rotatedByFolder.get(folder);
    if (rotated == null) {
      rotated =
          Input.entriesOf(options.input.file(folder)).stream()
              .map(folder::concat)
              .filter(name -> !Rotation.baseOf(name).equals(name))
              .collect(Collectors.groupingBy(Rotation::baseOf));
      rotatedByFolder.put(folder, rotated);
    }
    return rotated.getOrDefault(base, List.of());
  }

  private boolean endsMidLine(Signed file) throws IOException {
    Window end = Window.atEndOf(options.input.file(file.name()));
    // A zero is the upper half of a line end in UTF-16.
    return end.start() > 0 && "\0\r\n".indexOf(end.bytes[end.start() - 1] & 0xff) < 0;
  }

  private String lastHeaderOf(Signed file) throws IOException {
    Start start = startOf(file);
    return file.isHeadless() && start.header().isEmpty()
        ? ""
        : probe(file, start, Long.MAX_VALUE).header;
  }

  private Probe<?> probe(Signed file, Start start, long rows) throws IOException {
    return Probe.of(
        source.cursor(new Opening(options, file.name(), start)), seen -> seen.rows < rows);
  }
}
