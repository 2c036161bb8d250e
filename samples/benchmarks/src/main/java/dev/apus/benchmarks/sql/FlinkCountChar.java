package dev.apus.benchmarks.sql;

import org.apache.flink.table.functions.ScalarFunction;

/** Query 14's function. */
public final class FlinkCountChar extends ScalarFunction {
  private static final long serialVersionUID = 1;

  public long eval(String text, String letter) {
    return SqlQuery.countChar(text, letter);
  }
}
