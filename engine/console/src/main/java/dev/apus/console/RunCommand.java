package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.JournalReader;
import dev.apus.Network;
import dev.apus.Pipeline;
import dev.apus.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * {@code run JOB} and {@code replay JOB}: starts or continues one job, waits for its end, and
 * prints its table.
 */
@Command(sortOptions = false, abbreviateSynopsis = true)
final class RunCommand implements Runnable {
  static final String NAME = "run";

  @Command(name = NAME, description = "Start or continue a job.", synopsisSubcommandLabel = "JOB")
  private static final class Group {}

  @Command(
      name = "replay",
      description = "Run a job anew, on the input that another has journaled.",
      synopsisSubcommandLabel = "JOB")
  private static final class ReplayGroup {}

  private final @Nullable ReplayOptions replay;
  private final RunOptions options = new RunOptions();
  private final DatabaseOptions database = new DatabaseOptions();
  private final NetworkOptions network = new NetworkOptions();
  private final MonitorOptions monitoring = new MonitorOptions();
  private final UpkeepOptions upkeep = new UpkeepOptions();
  private final RepairOptions repairs = new RepairOptions();
  private final ConsoleJob definition;
  private final Invocation invocation;
  private final CommandSpec spec;
  private final boolean isStandalone;

  private RunCommand(ConsoleJob definition, Invocation invocation, @Nullable ReplayOptions replay) {
    this(definition, invocation, replay, /* isStandalone= */ false);
  }

  private RunCommand(
      ConsoleJob definition,
      Invocation invocation,
      @Nullable ReplayOptions replay,
      boolean isStandalone) {
    this.isStandalone = isStandalone;
    this.replay = replay;
    this.definition = definition;
    this.invocation = invocation;
    spec =
        CommandSpec.forAnnotatedObject(this)
            .addMixin("job", CommandSpec.forAnnotatedObject(definition))
            .addMixin(
                "run",
                isStandalone ? options.specWithoutInput() : CommandSpec.forAnnotatedObject(options))
            .addMixin("database", CommandSpec.forAnnotatedObject(database))
            .addMixin("network", CommandSpec.forAnnotatedObject(network))
            .addMixin("dashboard", CommandSpec.forAnnotatedObject(monitoring))
            .addMixin("upkeep", CommandSpec.forAnnotatedObject(upkeep));
    if (!isStandalone) {
      spec.addMixin("repairs", CommandSpec.forAnnotatedObject(repairs));
    }
    if (replay != null) {
      spec.addMixin("replay", CommandSpec.forAnnotatedObject(replay));
    }
  }

  /** The command {@code run}, with a subcommand for each job. */
  static CommandLine forEach(List<Supplier<? extends ConsoleJob>> jobs, Invocation invocation) {
    CommandLine group = new CommandLine(new Group());
    jobs.forEach(job -> group.addSubcommand(new RunCommand(job.get(), invocation, null).spec));
    return group;
  }

  /** See {@link JobConsole#withCommand}. */
  static CommandLine standalone(ConsoleJob job, Invocation invocation) {
    return new CommandLine(new RunCommand(job, invocation, null, /* isStandalone= */ true).spec);
  }

  static CommandLine replayForEach(
      List<Supplier<? extends ConsoleJob>> jobs, Invocation invocation) {
    CommandLine group = new CommandLine(new ReplayGroup());
    jobs.forEach(
        job ->
            group.addSubcommand(new RunCommand(job.get(), invocation, new ReplayOptions()).spec));
    return group;
  }

  @Override
  public void run() {
    try (Monitor monitor = monitoring.open(spec.commandLine(), invocation);
        LazyEngine engine = new LazyEngine(this::engine)) {
      try {
        // Such a job may be slow to define, and a temporary journal leaves no trace of a mistake.
        if (isStandalone && lastingJournal().isEmpty()) {
          engine.startEarly();
        }
        if (mayBeStored() && engine.get().jobs().contains(name())) {
          options.recall(engine.get().journal(), name());
        }
        defineAndRun(engine, monitor);
      } catch (RuntimeException | Error failure) {
        monitor.showFailure(failure);
        throw failure;
      }
    }
  }

  /** A new state folder is made only once the options have been found right. */
  private boolean mayBeStored() {
    return database.database().isPresent() || options.state().filter(Files::exists).isPresent();
  }

  private void defineAndRun(LazyEngine engine, Monitor monitor) {
    Pipeline pipeline = pipeline();
    if (replay == null) {
      JobSetup setup =
          new JobSetup(
                  spec,
                  pipeline,
                  options,
                  () -> options.input().orElseGet(this::example),
                  this::exampleFile)
              .in(invocation);
      definition.define(setup);
      run(setup, engine, monitor);
      return;
    }
    if (options.input().isPresent() || options.follows()) {
      throw wrongUsage(
          "A replay reads all that --from has journaled. Remove --input, --follow and --catch-up.");
    }
    // The engine closes first, since its job reads that journal.
    try (JournalReader journal = replay.open();
        engine) {
      JobSetup setup =
          JobSetup.withoutInput(spec, pipeline, options)
              .replaying(replay.inputsIn(journal, spec.name()));
      definition.define(setup);
      run(setup, engine, monitor);
    }
  }

  private void run(JobSetup setup, LazyEngine lazyEngine, Monitor monitor) {
    if (setup.explanation().isPresent()) {
      invocation.print(Terminals.harmlessOnStandardOutput().apply(setup.explanation().get()));
      return;
    }
    List<InitialStateFile> initialStates =
        repairs.applyTo(setup.pipeline(), definition, spec.commandLine());
    Engine engine = lazyEngine.get();
    if (options.name().isEmpty()) {
      options.state().ifPresent(state -> refuseFolderOfOthers(state, engine.jobs()));
    }
    boolean isContinued = !initialStates.isEmpty() && engine.jobs().contains(name());
    Instant began = Instant.now();
    Job job = engine.start(setup.pipeline());
    monitor.show(job);
    // A node that stands by may yet load them, when it takes over.
    if (isContinued && job.status().nodes().stream().allMatch(JobStatus.Node::isHosting)) {
      initialStates.forEach(
          file -> file.remarkIfUnread().ifPresent(invocation.messages()::println));
    }
    Optional<ControlServer> control =
        lastingJournal().map(journal -> control(journal, job, engine));
    RunReport summary;
    try {
      summary = await(job, setup);
    } finally {
      control.ifPresent(ControlServer::close);
    }
    if (summary.outcome() == Job.Outcome.HANDED_OVER) {
      invocation.messages().println("This node has left. The job goes on on the others.");
      return;
    }
    definition.table().ifPresent(table -> table.print(job, invocation));
    setup.printTable(job, invocation);
    summary.lines(options).forEach(invocation.messages()::println);
    definition.remarks(summary.status()).forEach(invocation.messages()::println);
    upkeep.remarkIfBehind(job.status(), began).ifPresent(invocation.messages()::println);
  }

  /** How commands name the journal. They cannot name a temporary one. */
  private Optional<String> lastingJournal() {
    return options.state().map(ControlFolder::journalIn).or(database::url);
  }

  private ControlServer control(String journal, Job job, Engine engine) {
    JobOperations operations =
        new JobOperations(job, engine.journal(), definition.editableStates(), network.address());
    return ControlServer.start(journal, operations, invocation);
  }

  private Engine engine() {
    Optional<Database> shared = database.database();
    Optional<Network> cluster = network.network(spec.commandLine(), invocation);
    Settings settings =
        upkeep.applyTo(options.settings(), lastingJournal().isPresent(), spec.commandLine());
    upkeep.prepareFolder(options.state());
    if (shared.isEmpty()) {
      if (cluster.isPresent()) {
        throw wrongUsage(
            "A state folder (LevelDB) serves only one node. Give the cluster a database with --journal.");
      }
      return Engine.embedded(
          options.state().orElseGet(() -> invocation.scratch().newFolder("state")), settings);
    }
    if (options.state().isPresent()) {
      throw wrongUsage(
          "Give either --state or --journal. The command 'move' takes a job from one to the other.");
    }
    return cluster.isPresent()
        ? Engine.clustered(shared.get(), cluster.get(), settings)
        : Engine.embedded(shared.get(), settings);
  }

  private ParameterException wrongUsage(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }

  private String name() {
    return options.name().orElse(spec.name());
  }

  private Pipeline pipeline() {
    Pipeline pipeline = Pipeline.named(name());
    options.applyTo(pipeline);
    pipeline.pin("the command", spec.name());
    // Results of the example must never pass for those of real input.
    boolean isGiven = isStandalone || options.input().isPresent();
    pipeline.pin("its input", replay != null ? "replayed" : isGiven ? "given" : "generated");

    return pipeline;
  }

  private Path example() {
    Path folder = invocation.scratch().newFolder("example");
    try {
      definition.writeExample(folder);
      try (Stream<Path> files = Files.list(folder)) {
        if (files.findAny().isEmpty()) {
          throw wrongUsage("This job has no example input. Give it --input.");
        }
      }
      return folder;
    } catch (IOException e) {
      throw TemporaryFolders.unusable(e);
    }
  }

  private Path exampleFile(String option, String csv) {
    if (options.input().isPresent()) {
      throw wrongUsage("With --input, this job needs --%s too.".formatted(option));
    }
    try {
      Path folder = invocation.scratch().newFolder("example-" + option);
      return Files.writeString(folder.resolve(option + ".csv"), csv);
    } catch (IOException e) {
      throw TemporaryFolders.unusable(e);
    }
  }

  /** A mistyped folder is likelier than the wish to share one. */
  private void refuseFolderOfOthers(Path state, Set<String> stored) {
    if (!stored.isEmpty() && !stored.contains(spec.name())) {
      throw new ApusException(
          ("The state folder %s belongs to another job: it holds '%s'. Choose another folder,"
                  + " or give --name to continue a job there or to add one.")
              .formatted(state, String.join("', '", stored)));
    }
  }

  private RunReport await(Job job, JobSetup setup) {
    long began = System.nanoTime();
    invocation.onStop(job::leave);
    if (options.catchesUp()) {
      job.catchUp();
    }
    if (network.isGiven()) {
      NodeReporter.showUntilEnd(job, invocation.messages());
    }
    new NoticeReporter(invocation.messages()).showUntilEnd(job);
    Optional<CountedRows<?>> live =
        setup.liveRows().filter(rows -> options.follows() && !options.catchesUp());
    if (live.isPresent() && LiveTable.suits(invocation)) {
      LiveTable.showUntilEnd(job, live.get(), invocation.messages());
    } else {
      RunProgress.showUntilEnd(job, invocation.messages());
    }
    Job.Outcome outcome = job.await();
    return new RunReport(outcome, job.status(), Duration.ofNanos(System.nanoTime() - began));
  }
}
