package dev.apus.support;

import dev.apus.Engine;
import dev.apus.Insides;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.internal.drivers.node.Shards;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One real engine for all the tests of a class, each of which gives its job another name. */
public final class SharedEngine implements BeforeAllCallback, AfterAllCallback {
  private final AtomicInteger names = new AtomicInteger();
  private final Settings settings;
  private Path folder;
  private Engine engine;

  public SharedEngine() {
    this(Settings.defaults().withDeterminismCheck(1));
  }

  public SharedEngine(Settings settings) {
    this.settings = settings;
  }

  public String newName() {
    return "job-" + names.incrementAndGet();
  }

  public Job start(Pipeline pipeline) {
    return engine.start(pipeline);
  }

  /** Stops the shard that holds a subtask and its keys. Sharding starts it again when needed. */
  public void restartShard(String job, String stage, int subtask) {
    Shards.stop(Insides.nodeOf(engine), new Address(job, 1, stage, subtask).shard());
  }

  public boolean hasEntityOf(String job, String stage, byte[] key) {
    return Shards.isRunning(
        Insides.nodeOf(engine), EntityId.ofKey(new Address(job, 1, stage, 0), key));
  }

  /** Closes the engine and opens another on its folder, so that only the journal carries over. */
  public void reopen() {
    engine.close();
    engine = Engine.embedded(folder, settings);
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    folder = Files.createTempDirectory("apus-test");
    engine = Engine.embedded(folder, settings);
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    engine.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
