package dev.apus.sharding;

/** One subtask of one generation of a job. */
public record Address(String job, int generation, String computation, int subtask) {
  /** The shard that holds the subtask and its keys, in every generation. */
  public String shard() {
    return job + ":" + computation + ":" + subtask;
  }

  public String ledgerId() {
    return job + "/" + generation + "/" + computation + "/" + subtask;
  }

  @Override
  public String toString() {
    return "subtask " + subtask + " of '" + computation + "'";
  }
}
