package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusCounterJob;
import java.nio.file.Path;
import java.util.Set;

/** The size of the folder that an engine leaves after many updates to a few keys. */
record FolderSize(String name, int updates) implements Case {
  private static final int KEYS = 100;

  @Override
  public String unit() {
    return "MiB";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    ApusCounterJob.fill(folder, KEYS, updates / KEYS);
    long bytes = Sizes.folderBytes(folder);
    try (ApusCounterJob job = new ApusCounterJob(folder, KEYS, updates / KEYS)) {
      job.verifyRestored();
    }
    return bytes / Sizes.MIB;
  }
}
