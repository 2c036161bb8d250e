package dev.apus.internal.execution.column;

/**
 * Hands the values of some records to one piece of users' code. Each kind of loop is a template, of
 * which {@link Loops} runs a copy.
 *
 * <p>Each template reads its column with a method of its own. One that they shared would be
 * compiled for every form of column, and be too large to inline. Each flat value would then have to
 * be made into an object.
 */
public interface Loop {
  void run(RecordColumns records, int from, int to) throws Exception;
}
