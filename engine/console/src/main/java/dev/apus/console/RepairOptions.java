package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options of a run that change what a job has stored. Each does its work once. */
final class RepairOptions {
  private static final String NAME = "([^/=]+)";

  @Option(
      names = "--rename-step",
      paramLabel = "OLD=NEW",
      description = "Give a step what is stored under its former name. The job must be drained.")
  private List<String> stepRenames = new ArrayList<>();

  @Option(
      names = "--rename-state",
      paramLabel = "STEP/OLD=NEW",
      description = "The same for a state, of the step that now has this name.")
  private List<String> stateRenames = new ArrayList<>();

  @Option(
      names = "--accept-loss-or-repeats",
      paramLabel = "STEP=VERSION",
      description =
          "Go on after a crash with this version of a Swift step. See the command 'affected'.")
  private List<String> waivers = new ArrayList<>();

  @Option(
      names = "--initial-state",
      paramLabel = "STEP/STATE=FILE",
      description = "Fill a state from a CSV file of keys and values, when the job first has it.")
  private List<String> initialStates = new ArrayList<>();

  /** Returns the files that the job may load. */
  List<InitialStateFile> applyTo(Pipeline pipeline, ConsoleJob job, CommandLine command) {
    try {
      for (String given : stepRenames) {
        Matcher rename = parts(given, NAME + "=" + NAME, "--rename-step OLD=NEW");
        pipeline.renameStep(rename.group(1), rename.group(2));
      }
      for (String given : stateRenames) {
        Matcher rename =
            parts(given, NAME + "/" + NAME + "=" + NAME, "--rename-state STEP/OLD=NEW");
        pipeline.renameState(rename.group(1), rename.group(2), rename.group(3));
      }
      for (String given : waivers) {
        Matcher waiver =
            parts(given, NAME + "=(\\d{1,9})", "--accept-loss-or-repeats STEP=VERSION");
        pipeline.acceptLossOrRepeats(waiver.group(1), Integer.parseInt(waiver.group(2)));
      }
      List<InitialStateFile> files =
          initialStates.stream().map(given -> fileOf(given, job)).toList();
      files.forEach(file -> file.addTo(pipeline));
      return files;
    } catch (ApusException e) {
      throw new ParameterException(command, e.getMessage());
    }
  }

  private static InitialStateFile fileOf(String given, ConsoleJob job) {
    Matcher load = parts(given, "([^=]+)=(.+)", "--initial-state STEP/STATE=FILE");
    return new InitialStateFile(
        EditableState.named(load.group(1), job.editableStates()), Path.of(load.group(2)));
  }

  private static Matcher parts(String given, String pattern, String form) {
    Matcher parts = Pattern.compile(pattern).matcher(given);
    if (!parts.matches()) {
      throw new ApusException("'%s' has the wrong form. Give %s.".formatted(given, form));
    }
    return parts;
  }
}
