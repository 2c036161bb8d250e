package dev.apus.console;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ListSpec;
import dev.apus.state.MapSpec;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A job whose options stand for changes to its code. Its keys are numbers. */
@Command(name = "visits")
class Visits implements ConsoleJob {
  record Visit(long user, String page) {}

  record Last(String page, long count, Optional<String> note) {}

  private static final ListSpec<String> PAGES = States.list("pages", Codec.STRING);
  private static final MapSpec<String, Long> COUNTS =
      States.map("counts", Codec.STRING, Codec.LONG);

  @Option(names = "--step")
  private String step = "track";

  @Option(names = "--last")
  private String last = "last";

  @Option(names = "--code-version")
  private int version = 1;

  @Override
  public void define(JobSetup setup) {
    setup.write(
        setup
            .readCsv(Visit.class, csv -> csv)
            .keyBy(Visit::user, Codec.LONG)
            .swift(step, Codec.ofRecord(Visit.class), this::track)
            .version(version),
        Visit.class);
  }

  private Handler<Visit> track(KeyedContext<Long> context, Output<Visit> out) {
    ValueState<Last> latest = context.register(lastSpec());
    context.register(PAGES);
    context.register(COUNTS);
    return visit -> {
      long count = latest.get().map(Last::count).orElse(0L) + 1;
      latest.set(new Last(visit.page(), count, Optional.empty()));
      out.emit(visit);
    };
  }

  private ValueSpec<Last> lastSpec() {
    return States.value(last, Codec.ofRecord(Last.class));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(
        EditableState.of(step, lastSpec(), long.class, Last.class),
        EditableState.ofList(step, PAGES, Long.class, String.class),
        EditableState.ofMap(step, COUNTS, Long.class, String.class, Long.class));
  }
}
