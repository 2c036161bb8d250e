package dev.apus.internal.drivers.query;

import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import java.util.concurrent.CompletableFuture;

/** The way to the subtasks that own the keys of one generation of a job. */
record KeyOwners(String job, JobLayout layout, QueryRetrier asker) {
  CompletableFuture<StateQuery.Page> askOwnerOf(String step, byte[] key, StateQuery query) {
    KeyGroups groups = new KeyGroups(layout.keyGroups());
    int group = groups.groupOf(KeyWords.hash(KeyWords.word(key, key.length)));
    return ask(step, groups.ownerOf(group, parallelismOf(step)), query);
  }

  StateScan scan(String step, StateView state) {
    return new StateScan(
        state,
        new KeyGroups(layout.keyGroups()),
        parallelismOf(step),
        (subtask, query) -> ask(step, subtask, query));
  }

  private CompletableFuture<StateQuery.Page> ask(String step, int subtask, StateQuery query) {
    return asker.ask(new Address(job, layout.generation(), step, subtask), query);
  }

  private int parallelismOf(String step) {
    return layout.step(step).orElseThrow().parallelism();
  }
}
