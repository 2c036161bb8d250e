package dev.apus;

import dev.apus.internal.contracts.util.DurationLimits;
import java.time.Duration;
import java.util.Optional;

/** How an engine uses its machine. No setting changes a job's results. It is immutable. */
public final class Settings {
  /** For {@link #withLiveKeys}. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  private static final int MAX_BUILD_CHARS = 200;

  private int liveKeys = 10_000;
  private Duration commitInterval = Duration.ofMillis(100);
  private long stateMemoryBytes = Runtime.getRuntime().maxMemory() / 4;
  private double determinismCheck;
  private Duration stallTimeout = Duration.ofSeconds(30);

  private String build = "";
  private Optional<Backups> backups = Optional.empty();

  private Settings() {}

  public static Settings defaults() {
    return new Settings();
  }

  /** How many keys may have an entity actor at once (10,000). The rest run in their subtask. */
  public Settings withLiveKeys(int limit) {
    require(limit >= 0, "The limit on live keys must be 0 or more");
    Settings changed = copy();
    changed.liveKeys = limit;
    return changed;
  }

  /** The longest epoch (100 ms). Only a busy disk makes one last that long. */
  public Settings withCommitInterval(Duration interval) {
    require(
        !DurationLimits.isBelowMillisecond(interval), "The commit interval must be 1 ms or more");
    Settings changed = copy();
    changed.commitInterval = DurationLimits.capped(interval);
    return changed;
  }

  /** About how much heap the keyed state of all jobs may take before it spills (a quarter). */
  public Settings withStateMemory(long bytes) {
    require(bytes >= 0, "The memory for state must be 0 bytes or more");
    Settings changed = copy();
    changed.stateMemoryBytes = bytes;
    return changed;
  }

  /**
   * The share of calls to Swift code that are made twice, failing the job if the two differ: 1 in
   * tests, a small share in production, or 0 (the default).
   */
  public Settings withDeterminismCheck(double share) {
    require(share >= 0 && share <= 1, "The share of calls to check must be from 0 to 1");
    Settings changed = copy();
    changed.determinismCheck = share;
    return changed;
  }

  /**
   * How long a subtask may stay in the application's code before that is logged and shown in {@link
   * JobStatus#stalls} (30 s). Closing a job gives its drain up after twice as long with no
   * progress.
   */
  public Settings withStallTimeout(Duration timeout) {
    require(timeout.toSeconds() >= 1, "The stall time-out must be 1 s or more");
    Settings changed = copy();
    changed.stallTimeout = DurationLimits.capped(timeout);
    return changed;
  }

  /**
   * Names the application's build, such as by its version. Nodes run a job together only if they
   * agree in this and in their pipelines, so a name also tells builds apart that differ only in
   * their code.
   */
  public Settings withBuild(String name) {
    require(
        !name.isBlank()
            && name.length() <= MAX_BUILD_CHARS
            && name.chars().noneMatch(Character::isISOControl),
        "The name of a build must be one line of 1 to " + MAX_BUILD_CHARS + " characters");
    Settings changed = copy();
    changed.build = name;
    return changed;
  }

  /** Has each running job backed up when it starts, on a schedule, and after each upgrade. */
  public Settings withBackups(Backups schedule) {
    Settings changed = copy();
    changed.backups = Optional.of(schedule);
    return changed;
  }

  public Optional<Backups> backups() {
    return backups;
  }

  /** Empty unless it has been named. */
  public String build() {
    return build;
  }

  public Duration stallTimeout() {
    return stallTimeout;
  }

  public int liveKeys() {
    return liveKeys;
  }

  public Duration commitInterval() {
    return commitInterval;
  }

  public long stateMemory() {
    return stateMemoryBytes;
  }

  public double determinismCheck() {
    return determinismCheck;
  }

  private Settings copy() {
    Settings copy = new Settings();
    copy.liveKeys = liveKeys;
    copy.commitInterval = commitInterval;
    copy.stateMemoryBytes = stateMemoryBytes;
    copy.determinismCheck = determinismCheck;
    copy.stallTimeout = stallTimeout;
    copy.build = build;
    copy.backups = backups;
    return copy;
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new ApusException(rule + ".");
    }
  }
}
