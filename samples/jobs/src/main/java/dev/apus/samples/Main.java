package dev.apus.samples;

import dev.apus.console.JobConsole;

/** What {@code ./apus} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    JobConsole.named("apus")
        .describedAs(
            "Runs the sample jobs of Apus. For queries, see 'apus sql --help', and for the benchmarks, 'apus bench --help'.")
        .with(MinTemperature::new)
        .with(WordCount::new)
        .with(WindowStats::new)
        .with(SilentSensors::new)
        .with(Alerts::new)
        .with(BufferedWriter::new)
        .with(Clickstream::new)
        .with(FlightWeather::new)
        .with(TopCustomers::new)
        .runAndExit(arguments);
  }
}
