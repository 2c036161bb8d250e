package dev.apus.files;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Looks for mistakes in a source's options, before a new job has stored anything. */
final class SourceValidator {
  /** A mistake shows in the first files, and a huge folder should start promptly. */
  private static final int MAX_FILES = 100;

  private final FileSource<?> source;
  private final Predecessors predecessors;
  private long records;
  private long rejected;
  private String example = "";

  SourceValidator(FileSource<?> source) {
    this.source = source;
    predecessors = new Predecessors(source, new HashMap<>(), base -> Optional.empty());
  }

  void check() throws IOException {
    List<String> names = source.partitions();
    if (names.isEmpty() && source.isBounded()) {
      throw new ApusException(
          source.options.input.path
              + " has no files to read. Hidden files are left out, and so are subfolders that are not named as name=value.");
    }
    try {
      for (int i = 0; i < names.size() && (i < MAX_FILES || records == 0); i++) {
        check(names.get(i));
      }
    } catch (FileChangedException | NoSuchFileException rotated) {
      // The job's own reading sorts that out.
      return;
    }
    // One bad line of a followed file may be what a rotation has left.
    if (records == 0 && rejected > (source.isBounded() ? 0 : 1)) {
      throw new ApusException("No row of the input can be used. The first is " + example);
    }
  }

  private void check(String name) throws IOException {
    Signatures.Signed signed = source.signatures.of(name);
    OpenRequest opening =
        new OpenRequest(
            source.options,
            name,
            signed == null ? FilePreamble.PLAIN : predecessors.startOf(signed));
    try (RecordScanner lines = RecordScanner.open(opening, RecordEnds.NO_CELLS)) {
      while (lines != null && lines.line() < TrialRead.MAX_ROWS && lines.next()) {
        if (lines.isUndecodable()) {
          throw lines.refusal();
        }
      }
    }
    TrialRead<?> probe =
        TrialRead.of(
            source.cursor(opening),
            seen -> seen.rows < TrialRead.MAX_ROWS || records + seen.records == 0);
    String problem = name + ", " + probe.firstProblem;
    if (problem.contains(TimeFormat.AMBIGUOUS)
        || problem.contains(JsonRecords.DOCUMENT)
        || (problem.contains(JsonFields.ABSENT) && probe.records == 0)) {
      throw new ApusException(problem);
    }
    records += probe.records;
    // Followed files may yet bring values.
    rejected += probe.rows - (source.isBounded() ? 0 : probe.incomplete);
    example = example.isEmpty() && probe.rows > 0 ? problem : example;
  }
}
