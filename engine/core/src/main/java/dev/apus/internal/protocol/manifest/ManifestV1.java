package dev.apus.internal.protocol.manifest;

import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.model.plan.Forwarding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A manifest of format 1. */
record ManifestV1(
    String jobId,
    LayoutV1 layout,
    Manifest.Status status,
    Map<String, String> pins,
    int reserved,
    List<String> obsolete,
    List<String> changedSteps,
    List<String> overrides,
    HistoryV1 history) {
  private static final Codec<LayoutV1> LAYOUT =
      Codec.ofRecord(LayoutV1.class).withField("steps", Codec.listOf(StoredStep.CODEC));

  static final Codec<ManifestV1> CODEC =
      Codec.ofRecord(ManifestV1.class)
          .withField("layout", LAYOUT)
          .withField(
              "history",
              Codec.ofRecord(HistoryV1.class)
                  .withField(
                      "past",
                      Codec.listOf(Codec.ofRecord(PastV1.class).withField("layout", LAYOUT))));

  record LayoutV1(
      int generation,
      int keyGroups,
      int parallelism,
      List<StoredStep> steps,
      Map<String, PartitionAssignment> assignments) {
    LayoutV1 {
      JobLayout.checkCounts(keyGroups, steps);
    }

    JobLayout upgraded() {
      return new JobLayout(
          generation, keyGroups, parallelism, Forwarding.SPREADING, steps, assignments);
    }
  }

  record HistoryV1(long retentionMillis, long since, List<PastV1> past) {}

  record PastV1(LayoutV1 layout, long until) {}

  /** A waiver that has been used may still be in the code, and admits no further change. */
  Manifest upgraded() {
    Map<String, Integer> waived = new TreeMap<>();
    for (StoredStep step : layout.steps) {
      if (overrides.stream()
          .anyMatch(used -> used.startsWith(AcceptedLosses.prefixOf(step.name())))) {
        waived.put(step.name(), step.version());
      }
    }
    Map<String, String> settings = new TreeMap<>(pins);
    settings.put(Manifest.EDITION, "1");
    return Manifest.of(
        jobId,
        layout.upgraded(),
        status,
        settings,
        reserved,
        obsolete,
        new AcceptedLosses(waived, changedSteps, overrides),
        new GenerationHistory(
            history.retentionMillis,
            history.since,
            history.past.stream()
                .map(old -> new GenerationHistory.Past(old.layout.upgraded(), old.until))
                .toList()));
  }
}
