package dev.apus.files;

import dev.apus.ApusException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file that waits to be published, as the journal names it.
 *
 * @param stem its name without the dot before it and the ending
 * @param isMarked whether its writer kept a {@link FolderMark}. In format 1, which is the file's
 *     name alone, none did
 */
record StagedFile(String stem, long epoch, boolean isMarked) {
  private static final int FORMAT = 2;
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?<format>" + FORMAT + ":)?\\.(?<stem>\\w[\\w.-]{0,200}-(?<epoch>\\d{1,18}))\\.staged");

  static StagedFile parse(String entry, String step) {
    Matcher parts = ENTRY.matcher(entry);
    if (!parts.matches()) {
      throw new ApusException(
          "The journal's name for a file of sink '%s' is damaged. Restore a copy of the job."
              .formatted(step));
    }
    return new StagedFile(
        parts.group("stem"), Long.parseLong(parts.group("epoch")), parts.group("format") != null);
  }

  String name() {
    return "." + stem + ".staged";
  }

  String entry() {
    return FORMAT + ":" + name();
  }
}
