package dev.apus;

/**
 * Input that was under way at a crash, and that changed Swift code has since handled differently,
 * or may have. Its results from before the crash stand, and some may be missing or repeated.
 */
public sealed interface Affected {
  /** The step that was given it, or the source that read it. */
  String step();

  /**
   * All that was under way for one key. The key's state is as the new code has made it.
   *
   * @param key as {@link StoredState.Row#key} shows it
   */
  record Key(String step, String key) implements Affected {}

  /** Records of one partition, between two offsets that are both included. */
  record Records(String step, String partition, long firstOffset, long lastOffset)
      implements Affected {}

  /**
   * Records that have no key, and whose places in their source were not passed on.
   *
   * @param count a further crash during their replay may have some counted twice
   */
  record Unnamed(String step, int subtask, long count) implements Affected {}
}
