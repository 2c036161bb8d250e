package dev.apus.internal.protocol.manifest;

import java.util.List;

/**
 * What a manifest keeps of the times that its job was restored from a backup.
 *
 * @param times of each restore, on the clock that units of work read
 * @param staleMirrors those whose destinations have yet to be rebuilt from their tables
 */
public record Restores(List<Long> times, List<String> staleMirrors) {
  static final Restores NONE = new Restores(List.of(), List.of());

  Restores withMirrorsRebuilt() {
    return new Restores(times, List.of());
  }
}
