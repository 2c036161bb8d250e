package dev.apus.benchmarks.sql;

import java.time.Instant;

/** A time's day and minute as texts, cut from its ISO form once for each run of equal minutes. */
final class MinuteTexts {
  private long epochMinute = -1;
  private String day = "";
  private String minute = "";

  String dayOf(Instant time) {
    moveTo(time);
    return day;
  }

  String minuteOf(Instant time) {
    moveTo(time);
    return minute;
  }

  private void moveTo(Instant time) {
    if (time.getEpochSecond() / 60 != epochMinute) {
      epochMinute = time.getEpochSecond() / 60;
      day = time.toString().substring(0, 10);
      minute = time.toString().substring(11, 16);
    }
  }
}
