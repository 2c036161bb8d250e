package dev.apus.internal.protocol.subtask;

/** How many calls a unit of work may have, so that it takes about one commit interval at most. */
final class TurnSizer {
  private static final int FIRST_LIMIT = 256;

  private final int most;
  private final long targetMillis;
  private int limit;
  private int lastCalls;
  private long lastBeganAt;

  TurnSizer(int most, long targetMillis) {
    this.most = most;
    this.targetMillis = targetMillis;
    limit = Math.min(most, FIRST_LIMIT);
  }

  int limit() {
    return limit;
  }

  void did(int calls, long beganAt) {
    lastCalls = calls;
    lastBeganAt = beganAt;
  }

  /** Halves the last unit. */
  void shrink() {
    limit = Math.max(1, Math.min(limit, lastCalls) / 2);
    lastCalls = 0;
  }

  /** Takes the time since the last unit began as that unit's length. */
  void measure(long now) {
    if (lastCalls > 0 && now - lastBeganAt > targetMillis) {
      limit = Math.max(1, limit / 2);
    } else if (lastCalls >= limit) {
      limit = Math.min(most, 2 * limit);
    }
    lastCalls = 0;
  }
}
