package dev.apus.internal.protocol.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.drivers.archive.CopyArchive;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.simulation.MemorySpill;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** Manifests and copies of jobs, on damaged bytes. */
class DamagedManifestsTest {
  private static final StoredJob JOB = StoredJob.DRAINED;

  @Test
  void aManifestWhoseLedgersAreThenListed() {
    DamagedBytes.feed(
        JOB.manifestBytes(),
        ApusException.class,
        bytes -> Manifest.fromBytes(bytes).layout().ledgerIds(StoredJob.NAME));
  }

  @Test
  void aLayoutWithCountsThatNoJobCanHave() {
    JobLayout sound = JOB.manifest().layout();
    for (int keyGroups : new int[] {-1, 1, Integer.MAX_VALUE}) {
      assertThatThrownBy(
              () -> new JobLayout(1, keyGroups, 1, sound.forwarding(), sound.steps(), Map.of()))
          .hasMessageContaining("key groups");
    }
  }

  @Test
  void aCopyIsRefusedOrRestoredExactly() throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    CopyArchive.write(
        StoredJob.NAME,
        new InMemory(new HashMap<>(JOB.ledgers())),
        Map.of("in", new byte[] {1, 2, 3}),
        zip);
    Map<String, List<String>> sound = restore(zip.toByteArray());
    // The last record of a zip file gives the size of the directory before it.
    int directoryBytes =
        ByteBuffer.wrap(zip.toByteArray())
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt(zip.size() - ZipFile.ENDHDR + ZipFile.ENDSIZ);
    String why = "the entries are read in order, and what follows them is not";
    DamagedBytes.of(zip.toByteArray())
        .atMost(400)
        .passingCuts(directoryBytes + ZipFile.ENDHDR, why)
        .passingLonger(why)
        .feed(UncheckedIOException.class, bytes -> assertThat(restore(bytes)).isEqualTo(sound));
  }

  /** The caller of {@link CopyArchive#restore} words an {@link IOException} as a damaged copy. */
  private static Map<String, List<String>> restore(byte[] zip) {
    InMemory target = new InMemory(new HashMap<>());
    try {
      CopyArchive.restore(
          new ByteArrayInputStream(zip),
          "copy",
          "id",
          target,
          (name, log) -> target.create(name).finish(log));
    } catch (IOException e) {
      assertThat(target.ledgers).doesNotContainKey(Manifest.ledgerIdOf("copy"));
      throw new UncheckedIOException(e);
    }
    Map<String, List<String>> digests = new HashMap<>();
    target.ledgers.forEach(
        (id, records) ->
            digests.put(id, records.stream().map(one -> Digests.of(one.payload())).toList()));
    return digests;
  }

  private record InMemory(Map<String, List<LedgerRecord>> ledgers) implements LedgerAccess {
    @Override
    public void read(String id, Consumer<LedgerRecord> each) {
      ledgers.getOrDefault(id, List.of()).forEach(each);
    }

    @Override
    public LedgerWriter create(String id) {
      List<LedgerRecord> records = ledgers.computeIfAbsent(id, unused -> new ArrayList<>());
      return new LedgerWriter() {
        @Override
        public void append(byte[] payload) {
          records.add(new LedgerRecord(records.size() + 1, payload));
        }

        @Override
        public void finish(byte[] payload) {
          append(payload);
        }
      };
    }

    @Override
    public void erase(String id) {
      ledgers.remove(id);
    }

    @Override
    public SpillStore newSpillStore() {
      return new MemorySpill();
    }
  }
}
