package dev.apus.internal.sharding;

/** The fixed number of groups that a job's keys fall into. A subtask owns a range of them. */
public record KeyGroups(int count) {
  public static final int DEFAULT = 1024;
  public static final int MAX = 1 << 15;

  /** Takes the top of the hash, which leaves the bottom to a group's own table. */
  public int groupOf(long keyHash) {
    return (int) (((keyHash >>> 32) * count) >>> 32);
  }

  public int ownerOf(int group, int parallelism) {
    return group * parallelism / count;
  }

  /** The first group that a subtask owns. Its last is the one before the next subtask's first. */
  public int firstOf(int subtask, int parallelism) {
    return (subtask * count + parallelism - 1) / parallelism;
  }

  /** The group of a key's encoded bytes. */
  public int groupOf(byte[] key) {
    return groupOf(KeyWords.hash(KeyWords.word(key, key.length)));
  }
}
