package dev.apus.files;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A request to read one of an input's files, from a position or, without one, from its start. */
record OpenRequest(
    ReadOptions options, String name, FilePreamble start, @Nullable FilePosition position) {
  OpenRequest(ReadOptions options, String name, FilePreamble start) {
    this(options, name, start, null);
  }

  Path file() throws IOException {
    return options.input.file(name);
  }

  OpenRequest at(@Nullable FilePosition other) {
    return new OpenRequest(
        options, name, other == null ? start : start.in(other.start.charset()), other);
  }
}
