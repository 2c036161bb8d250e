package dev.apus.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The file or folder that a source reads. A folder is taken as Spark and Hive write it, unless a
 * glob reaches into other subfolders.
 */
final class SourcePath {
  private static final Logger LOG = LoggerFactory.getLogger(SourcePath.class);
  private static final int MAX_MENTIONED = 10;
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "\\..*|_(temporary|SUCCESS|\\w*metadata|(started|committed)_.*|tmp\\..*)|.*(\\._COPYING_|_\\$folder\\$)");

  final Path path;
  private final String glob;
  private final PathMatcher matcher;
  private final Set<Path> mentioned = ConcurrentHashMap.newKeySet();

  SourcePath(Path path, String glob) {
    this.path = path;
    this.glob = glob;
    try {
      PathMatcher whole = path.getFileSystem().getPathMatcher("glob:" + glob);
      // As in a shell, **/ also stands for no folder at all.
      PathMatcher atTop = path.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", ""));
      matcher = name -> whole.matches(name) || atTop.matches(name);
    } catch (PatternSyntaxException e) {
      throw new ApusException("'" + glob + "' is not a pattern for file names, such as *.csv.", e);
    }
  }

  /** The columns that a file has from its {@code name=value} folders. A missing value is empty. */
  static Map<String, String> columnsOf(String name) {
    Map<String, String> columns = new HashMap<>();
    namedColumnsOf(name)
        .forEach((column, value) -> columns.put(ColumnNames.loosely(column), value));
    return columns;
  }

  /** The same, from the outermost, under their names as they are written. */
  static Map<String, String> namedColumnsOf(String name) {
    Map<String, String> columns = new LinkedHashMap<>();
    for (String folder : name.substring(0, name.lastIndexOf('/') + 1).split("/", -1)) {
      String[] sides = folder.replace("=__HIVE_DEFAULT_PARTITION__", "=").split("=", 2);
      if (sides.length == 2) {
        String escaped = sides[1].replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
        columns.put(sides[0], URLDecoder.decode(escaped, UTF_8));
      }
    }
    return columns;
  }

  static ApusException unreadable(FileSystemException e) {
    String problem = " cannot be read: " + e.getReason() + ".";
    if (e instanceof NoSuchFileException) {
      problem = " does not exist. Check the path.";
    } else if (e instanceof AccessDeniedException) {
      problem = " may not be read by this user. Check its permissions.";
    }
    return new ApusException(e.getFile() + problem, e);
  }

  /** The files to read, by their paths within the folder. */
  List<String> names(ReadOptions options) throws IOException {
    List<String> names = new ArrayList<>();
    try {
      if (isFolder()) {
        collect(path, "", options, names);
      } else if (Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
        names.add(nameOf(located()));
      } else {
        String problem = " is a pipe or a device, which cannot be read again after a crash.";
        throw new ApusException(path + problem + " Save it to a file first.");
      }
    } catch (FileSystemException e) {
      throw unreadable(e);
    }
    return names.stream().sorted().toList();
  }

  /** For a single file, those beside it that a rotation may have made of it. */
  List<String> relatives() throws IOException {
    if (isFolder() || Files.notExists(folder())) {
      return List.of();
    }
    String stem = nameOf(located()).replaceFirst("\\.[^.]*$", "");
    return entriesOf(folder()).stream().filter(name -> name.startsWith(stem)).toList();
  }

  static List<String> entriesOf(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    }
  }

  Path folder() throws IOException {
    return isFolder() ? path : requireNonNull(located().getParent());
  }

  Path file(String name) throws IOException {
    return folder().resolve(name);
  }

  /** Only an entry that is known not to exist is passed over. Any other failure is thrown. */
  private void collect(Path folder, String prefix, ReadOptions options, List<String> names)
      throws IOException {
    boolean isDeep = glob.contains("/") || glob.contains("**");
    boolean takesUnderscored = options.isFirstEdition || glob.matches("(.*/)?_.*");
    for (String name : entriesOf(folder)) {
      Path entry = folder.resolve(name);
      boolean isWanted =
          matcher.matches(path.getFileSystem().getPath(isDeep ? prefix + name : name));
      boolean isPartition = name.indexOf('=') > 0;
      if (BOOKKEEPING.matcher(name).matches()
          || !(isWanted || isPartition || Files.isDirectory(entry))) {
        continue;
      }
      try {
        BasicFileAttributes found = Files.readAttributes(entry, BasicFileAttributes.class);
        if (name.startsWith("_") && !isPartition && !takesUnderscored) {
          leaveOut(entry, "To read it, give --files or matching() the glob '{*,**/_*}'.");
        } else if (found.isRegularFile() && isWanted) {
          names.add(prefix + nameOf(entry));
        } else if (found.isDirectory() && (isPartition || isDeep)) {
          collect(entry, prefix + nameOf(entry) + "/", options, names);
        } else if (found.isDirectory()) {
          leaveOut(entry, "To read it, give --files or matching() a glob such as '**'.");
        }
      } catch (NoSuchFileException deleted) {
        LOG.debug("{} has gone, or is a link to nothing", entry, deleted);
      }
    }
  }

  void leaveOut(Path entry, String remark) {
    if (mentioned.size() < MAX_MENTIONED && mentioned.add(entry)) {
      LOG.warn("{} is left out. {}", entry, remark);
    }
  }

  private boolean isFolder() throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).isDirectory();
    } catch (NoSuchFileException rotated) {
      return false;
    }
  }

  private Path located() throws IOException {
    return Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
  }

  private static String nameOf(Path file) {
    if (file.toString().indexOf('\uFFFD') >= 0) {
      String advice = "Rename it, or set LC_ALL=C.UTF-8.";
      throw new ApusException(file + " has a name beyond this process's character set. " + advice);
    }
    return file.getFileName().toString();
  }
}
