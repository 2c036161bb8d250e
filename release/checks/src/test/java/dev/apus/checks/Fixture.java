package dev.apus.checks;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one build of Apus stored. Its files are zipped, which keeps Git's ignore rules and line ends
 * away from them.
 */
record Fixture(Path folder) {
  static final Path HOME = Path.of("src/test/fixtures");

  // The parts, and what they hold beside each job's input and output.
  static final String IN_FOLDER = "folder.zip";
  static final String STATE = "state";
  static final String COPY = "copy.zip";
  static final String IN_POSTGRES = "postgres.zip";
  static final String DUMP = "journal.sql";

  static List<Fixture> all() throws IOException {
    try (Stream<Path> folders = Files.list(HOME)) {
      return folders.filter(Files::isDirectory).sorted().map(Fixture::new).toList();
    }
  }

  /** Has a line of {@code NAME VERSION} for each of the {@link Formats}. */
  Path formats() {
    return folder.resolve("formats.txt");
  }

  boolean has(String formatAndVersion) throws IOException {
    return Files.readAllLines(formats()).contains(formatAndVersion);
  }

  void pack(String part, Path from) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve(part), Map.of("create", true))) {
      copyTree(from, zip.getPath("/"));
    }
  }

  void unpack(String part, Path to) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve(part))) {
      copyTree(zip.getPath("/"), to);
    }
  }

  private static void copyTree(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path source : tree.skip(1).toList()) {
        Path target = to;
        for (Path name : from.relativize(source)) {
          target = target.resolve(name.toString());
        }
        Files.copy(source, target);
      }
    }
  }
}
