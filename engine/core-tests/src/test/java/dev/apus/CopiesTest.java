package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of a drained job is a whole job in any engine, or none at all. */
class CopiesTest {
  @TempDir Path folder;

  private final ListSource<String> words =
      ListSource.following(Codec.STRING).add("p0", List.of("a", "b", "a"));

  @Test
  void anotherJobGoesOnFromACopyAndTheOriginalIsUntouched() {
    Path copy = folder.resolve("words.zip");
    try (Engine engine = Engine.embedded(folder.resolve("old"))) {
      Job job = engine.start(counting("words", 2));
      Jobs.catchUp(job);
      assertThatThrownBy(() -> engine.saveCopy("words", copy))
          .hasMessageContaining("Close it first");
      job.close();
      engine.saveCopy("words", copy);
      assertThatThrownBy(() -> engine.saveCopy("words", copy))
          .hasMessageContaining("exists already");
      assertThatThrownBy(() -> engine.restoreCopy(copy, "words"))
          .hasMessageContaining("another name");
      assertThat(Jobs.query(engine.start(counting("words", 2)), "count", Jobs.COUNT, "a"))
          .contains(2L);
    }
    words.add("p0", List.of("a"));
    try (Engine engine = Engine.embedded(folder.resolve("new"))) {
      engine.restoreCopy(copy, "upgraded");
      Job job = engine.start(counting("upgraded", 3));
      Jobs.catchUp(job);
      assertThat(job.scan("count", Jobs.COUNT, Codec.STRING))
          .containsExactlyInAnyOrder(new KeyValue<>("a", 3L), new KeyValue<>("b", 1L));
    }
  }

  @Test
  void aJobThatIsNotDrainedIsRefused() {
    Pipeline failing = Pipeline.named("failing");
    failing.source("words", words).map("number", Codec.INT, Integer::parseInt);
    try (Engine engine = Engine.embedded(folder.resolve("state"));
        Job job = engine.start(failing)) {
      assertThatThrownBy(job::await).isInstanceOf(ApusException.class);
      job.close();
      assertThatThrownBy(() -> engine.saveCopy("failing", folder.resolve("copy.zip")))
          .hasMessageContaining("not drained");
    }
    assertThat(folder.toFile().list()).containsExactly("state");
  }

  @Test
  void aDamagedCopyGivesAnErrorAndNoJobOrElseTheRightState() throws IOException {
    Path copy = folder.resolve("words.zip");
    Random random = new Random(1);
    int refused = 0;
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      try (Job job = engine.start(counting("words", 1))) {
        Jobs.catchUp(job);
      }
      engine.saveCopy("words", copy);
      byte[] sound = Files.readAllBytes(copy);
      for (int i = 0; i < 40; i++) {
        int at = random.nextInt(sound.length);
        byte[] damaged = Arrays.copyOf(sound, i % 2 == 0 ? at : sound.length);
        if (i % 2 == 1) {
          damaged[at] ^= (byte) (1 << random.nextInt(8));
        }
        String name = "copy-" + i;
        try {
          engine.restoreCopy(Files.write(copy, damaged), name);
        } catch (ApusException e) {
          assertThat(e).hasMessageContaining("damaged");
          assertThat(engine.jobs()).doesNotContain(name);
          engine.restoreCopy(Files.write(copy, sound), name);
          refused++;
        }
        try (Job job = engine.start(counting(name, 1))) {
          assertThat(Jobs.query(job, "count", Jobs.COUNT, "a")).contains(2L);
        }
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  @Test
  void aCopyThatEndsWhileARecordIsBeingStoredIsErasedAndCalledDamaged() throws IOException {
    Path copy = folder.resolve("words.zip");
    Path cut = folder.resolve("cut.zip");
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      try (Job job = engine.start(counting("words", 1))) {
        Jobs.catchUp(job);
      }
      engine.saveCopy("words", copy);
      endAfterALargeRecord(copy, cut);
      for (int i = 0; i < 10; i++) {
        assertThatThrownBy(() -> engine.restoreCopy(cut, "copy")).hasMessageContaining("damaged");
      }
      engine.restoreCopy(copy, "copy");
      assertThat(Jobs.query(engine.start(counting("copy", 1)), "count", Jobs.COUNT, "a"))
          .contains(2L);
    }
  }

  /** The first ledger gets a record that takes long to store, an empty one, and no end. */
  private static void endAfterALargeRecord(Path copy, Path cut) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(copy));
        ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(cut))) {
      ZipEntry entry = in.getNextEntry();
      for (; entry.getName().startsWith("apus-"); entry = in.getNextEntry()) {
        zip.putNextEntry(new ZipEntry(entry.getName()));
        in.transferTo(zip);
      }
      zip.putNextEntry(new ZipEntry(entry.getName()));
      int length = 1 << 22;
      zip.write(ByteBuffer.allocate(length + 2 * Integer.BYTES).putInt(length).array());
    }
  }

  private Pipeline counting(String name, int parallelism) {
    Pipeline pipeline = Pipeline.named(name).parallelism(parallelism);
    Jobs.count(pipeline.source("words", words).keyBy(word -> word, Codec.STRING));
    return pipeline;
  }
}
