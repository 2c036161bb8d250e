package dev.apus.files;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A request to read one of an input's files, from a position or, without one, from its start. */
record Opening(Options options, String name, Start start, @Nullable FilePosition position) {
  Opening(Options options, String name, Start start) {
    this(options, name, start, null);
  }

  Path file() throws IOException {
    return options.input.file(name);
  }

  Opening at(@Nullable FilePosition other) {
    return new Opening(
        options, name, other == null ? start : start.in(other.start.charset()), other);
  }
}
