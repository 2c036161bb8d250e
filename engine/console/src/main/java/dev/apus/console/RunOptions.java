package dev.apus.console;

import dev.apus.JournalReader;
import dev.apus.Pipeline;
import dev.apus.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options that every job has. */
final class RunOptions {
  private static final String OUTPUT_PIN = "its output";
  private static final String DELAY_PIN = "the default delay of input that ends";
  private static final String NO_DELAY = "0";
  private static final Set<String> FOR_RUN_ALONE = Set.of("--input", "--retain", "--live-keys");

  @Option(
      names = "--input",
      paramLabel = "PATH",
      description = "A file, or a folder of files. Default: a small generated input.")
  private @Nullable Path input;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      description =
          "The journal. The same command again continues the job. Default: a temporary folder.")
  private @Nullable Path state;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where committed results go, as CSV files. Default: they are only counted.")
  private @Nullable Path output;

  @Option(
      names = "--no-output",
      description = "Only count the results of a job that has had --output.")
  private boolean noOutput;

  /** Whether an earlier run has had an output folder. */
  private boolean hadOutput;

  private String defaultDelay = "any";
  private Map<String, String> storedPins = Map.of();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job's name in the journal. Default: ${COMMAND-NAME}.")
  private @Nullable String name;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      converter = Converters.PositiveCount.class,
      description = "Subtasks for each step. Default: what the job had, or the number of cores.")
  private @Nullable Integer parallelism;

  @Option(
      names = "--rate",
      paramLabel = "N",
      converter = Converters.RateConverter.class,
      description = "Read close to N records a second. Default: no limit.")
  private @Nullable Double rate;

  @Option(
      names = "--commit-interval",
      paramLabel = "D",
      converter = Converters.Interval.class,
      description = "The longest epoch, such as 5s. Default: 100ms, and 1s for output files.")
  private @Nullable Duration commitInterval;

  @Option(
      names = "--live-keys",
      paramLabel = "N",
      converter = Converters.CountConverter.class,
      description = "How many keys may have an actor at once. Default: ${DEFAULT-VALUE}.")
  private int liveKeys = Settings.defaults().liveKeys();

  @Option(names = "--follow", description = "Keep reading as files grow and appear.")
  private boolean follow;

  @Option(
      names = "--catch-up",
      description = "As --follow, but stop once all that is there now is read.")
  private boolean catchUp;

  @Option(
      names = "--idle",
      paramLabel = "D",
      description = "A followed file with nothing new for this long stops holding windows open.")
  private @Nullable Duration idle;

  @Option(
      names = "--retain",
      paramLabel = "D",
      description =
          "Keep this much history and input, such as 1d. 0 lets it go. Default: what the job had.")
  private @Nullable Duration retention;

  @Mixin private FileOptions files = new FileOptions();

  /** The options that suit a job which names its own inputs, and cannot be replayed. */
  CommandSpec specWithoutInput() {
    CommandSpec spec = CommandSpec.forAnnotatedObject(this);
    CommandSpec kept = CommandSpec.create();
    spec.options().stream()
        .filter(option -> !FOR_RUN_ALONE.contains(option.longestName()))
        .forEach(kept::addOption);
    return kept;
  }

  Map<String, String> storedPins() {
    return storedPins;
  }

  FileOptions files() {
    return files;
  }

  /** Takes on what an earlier run was given, where leaving it out would lose something. */
  void recall(JournalReader journal, String job) {
    Map<String, String> pins = journal.pins(job);
    storedPins = pins;
    hadOutput = pins.containsKey(OUTPUT_PIN);
    // Apus 0.1 did not store its default.
    defaultDelay = pins.getOrDefault(DELAY_PIN, NO_DELAY);
    Duration stored = journal.retention(job);
    if (retention == null && !stored.isZero()) {
      retention = stored;
    }
  }

  /** Has the job store what {@link #recall} needs. */
  void applyTo(Pipeline pipeline) {
    parallelism().ifPresent(pipeline::parallelism);
    retention().ifPresent(pipeline::retainHistory);
    output().ifPresent(folder -> pipeline.pin(OUTPUT_PIN, "files"));
    pipeline.pin(DELAY_PIN, defaultDelay);
  }

  boolean beganWithNoDelay() {
    return defaultDelay.equals(NO_DELAY);
  }

  boolean hasForgottenOutput() {
    return hadOutput && output == null && !noOutput;
  }

  Optional<Duration> retention() {
    return Optional.ofNullable(retention);
  }

  Optional<Duration> idle() {
    return Optional.ofNullable(idle);
  }

  Optional<Path> input() {
    return Optional.ofNullable(input);
  }

  Optional<Path> state() {
    return Optional.ofNullable(state);
  }

  Optional<Path> output() {
    return Optional.ofNullable(output);
  }

  Optional<String> name() {
    return Optional.ofNullable(name);
  }

  Optional<Integer> parallelism() {
    return Optional.ofNullable(parallelism);
  }

  Optional<Double> rate() {
    return Optional.ofNullable(rate);
  }

  Optional<Duration> commitInterval() {
    return Optional.ofNullable(commitInterval);
  }

  boolean follows() {
    return follow || catchUp;
  }

  boolean catchesUp() {
    return catchUp;
  }

  Settings settings() {
    Settings settings = Settings.defaults().withLiveKeys(liveKeys);
    return commitInterval().map(settings::withCommitInterval).orElse(settings);
  }
}
