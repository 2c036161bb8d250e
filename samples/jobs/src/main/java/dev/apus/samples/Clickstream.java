package dev.apus.samples;

import dev.apus.KeyedStream;
import dev.apus.codec.Codec;
import dev.apus.console.ConsoleJob;
import dev.apus.console.EditableState;
import dev.apus.console.JobSetup;
import dev.apus.console.Table;
import dev.apus.function.CoProcessor;
import dev.apus.function.Context;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Adds up each user's page views and spending, with a step of each of the five classes. */
@Command(
    name = "clickstream",
    description = "Count each user's page views, without repeats, beside their spending.")
public final class Clickstream implements ConsoleJob {
  record Click(String id, String user, String page) {}

  record View(String user) {}

  record Order(String user, BigDecimal amount) {}

  record Totals(String user, long views, BigDecimal spent) {
    Totals plus(Totals other) {
      return new Totals(user, views + other.views, spent.add(other.spent));
    }
  }

  private static final Duration REPEATS_COME_WITHIN = Duration.ofHours(1);
  private static final ValueSpec<Long> SEEN_AT = States.value("seen-at", Long.class);
  private static final ReducingSpec<Totals> SO_FAR =
      States.reducing("so-far", Totals.class, Totals::plus);
  private static final String EXAMPLE_ORDERS =
      "user,amount\nu0,19.90\nu1,5.00\nu0,0.10\nu2,-3.00\n";

  @Option(
      names = "--orders",
      paramLabel = "PATH",
      description = "CSV of user,amount: a file, or a folder of files. Required with --input.")
  private @Nullable Path orders;

  @Override
  public void define(JobSetup setup) {
    KeyedStream<String, View> views =
        setup
            .readCsv(Click.class, csv -> csv) // a Swift passthrough ordered source
            .keyBy(Click::id)
            .swift("unique", Click.class, Clickstream::dropRepeats) // a Swift map
            .convert("views", View.class) // a Swift passthrough
            .keyBy(View::user);
    KeyedStream<String, Totals> spending =
        setup // a Swift ordered source
            .readFurtherCsv(
                "orders",
                orders,
                Order.class,
                EXAMPLE_ORDERS,
                Codec.of(Totals.class),
                Clickstream::toSpending)
            .keyBy(Totals::user);
    setup.write(
        views.connect(spending).transform("totals", Totals.class, Clickstream::addUp),
        Totals.class);
  }

  private static Handler<Click> dropRepeats(KeyedContext<String> context, Output<Click> out) {
    ValueState<Long> seenAt = context.register(SEEN_AT);
    context.onVisit(
        Duration.ofMinutes(10),
        10_000,
        id -> {
          if (context.now() - seenAt.orElse(0L) > REPEATS_COME_WITHIN.toMillis()) {
            seenAt.clear();
          }
        });
    return click -> {
      if (seenAt.get().isEmpty()) {
        seenAt.set(context.now());
        out.emit(click);
      }
    };
  }

  private static Handler<Order> toSpending(Context context, Output<Totals> out) {
    return order -> {
      if (order.amount().signum() < 0) {
        context.reject("amount is negative");
      } else {
        out.emit(new Totals(order.user(), 0, order.amount()));
      }
    };
  }

  private static CoProcessor.Handlers<View, Totals> addUp(
      KeyedContext<String> context, Output<Totals> out) {
    ReducingState<Totals> soFar = context.register(SO_FAR);
    return CoProcessor.handlers(
        view -> out.emit(soFar.add(new Totals(view.user(), 1, BigDecimal.ZERO))),
        spending -> out.emit(soFar.add(spending)));
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(
        Table.of("totals", SO_FAR, String.class, Totals.class, (user, totals) -> totals));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(EditableState.of("totals", SO_FAR, String.class, Totals.class));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    StringBuilder csv = new StringBuilder("id,user,page\n");
    for (int i = 0; i < 3000; i++) {
      String click = "c%d,u%d,/page/%d\n".formatted(i, i % 3, i % 7);
      csv.append(click.repeat(i % 10 == 0 ? 2 : 1));
    }
    Files.writeString(folder.resolve("clicks.csv"), csv);
  }
}
