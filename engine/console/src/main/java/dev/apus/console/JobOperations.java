package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.JournalReader;
import dev.apus.console.ControlProtocol.BackUp;
import dev.apus.console.ControlProtocol.Edit;
import dev.apus.console.ControlProtocol.Greeting;
import dev.apus.console.ControlProtocol.Reply;
import dev.apus.console.ControlProtocol.Request;
import dev.apus.console.ControlProtocol.Rescale;
import dev.apus.console.ControlProtocol.ShowAffected;
import dev.apus.console.ControlProtocol.ShowEdits;
import dev.apus.console.ControlProtocol.ShowKey;
import dev.apus.console.ControlProtocol.Upgrade;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * Carries out commands in the process that runs a job.
 *
 * @param address this node's, if it is in a cluster
 */
record JobOperations(
    Job job, JournalReader journal, List<EditableState> editable, Optional<String> address) {
  Greeting greeting() {
    return job.status().nodes().stream()
        .filter(node -> address.map(node.address()::equals).orElse(true))
        .findAny()
        .map(own -> new Greeting(job.name(), own.build(), own.isHosting()))
        .orElse(new Greeting(job.name(), "", false));
  }

  Reply carryOut(Request request) {
    try {
      return answer(request);
    } catch (RuntimeException e) {
      Throwable failure =
          e instanceof CompletionException && e.getCause() != null ? e.getCause() : e;
      return Reply.refusing(
          failure instanceof ApusException
              ? String.valueOf(failure.getMessage())
              : "The command failed in the job's process, with " + failure + ".");
    }
  }

  private Reply answer(Request request) {
    if (request instanceof BackUp backUp) {
      return BackupCommand.report(join(job.backUp(Path.of(backUp.folder()))));
    } else if (request instanceof Upgrade) {
      join(job.upgrade());
      return Reply.saying("Build %s runs job '%s'.".formatted(greeting().build(), job.name()));
    } else if (request instanceof Rescale rescale) {
      join(job.rescale(rescale.parallelism()));
      return Reply.saying(
          "Job '%s' runs at a parallelism of %d, until it is started with another --parallelism."
              .formatted(job.name(), rescale.parallelism()));
    } else if (request instanceof Edit edit) {
      return edit(EditableState.named(edit.state(), editable), edit);
    } else if (request instanceof ShowKey show) {
      return StateCommand.report(join(job.inspect(show.key())));
    } else if (request instanceof ShowEdits) {
      return EditsCommand.report(journal.edits(job.name()));
    } else if (request instanceof ShowAffected) {
      return AffectedCommand.report(journal.affected(job.name()));
    }
    throw new IllegalArgumentException(request.toString());
  }

  private Reply edit(EditableState target, Edit edit) {
    Object key = parse("key", target.keys(), edit.key());
    Optional<Object> value = edit.value().map(text -> parse("value", target.values(), text));
    // A mistyped key would otherwise pass unnoticed.
    boolean hadState = join(job.query(target.step(), target.state(), key)).isPresent();
    join(
        value.isPresent()
            ? job.set(target.step(), target.state(), key, value.get())
            : job.delete(target.step(), target.state(), key));
    return Reply.saying(
        "State %s of key %s is %s.%s"
            .formatted(
                target.path(),
                BadValueException.quoted(edit.key()),
                value.isPresent() ? "set" : "deleted",
                hadState ? "" : " The key had none before."));
  }

  private static Object parse(String what, ValueType type, String text) {
    try {
      return ValueText.parse(type, text);
    } catch (BadValueException e) {
      throw new ApusException(
          "The %1$s does not fit: %2$s. Nothing is changed. Give a %1$s of type %3$s."
              .formatted(what, e.getMessage(), type));
    }
  }

  private static <T> T join(CompletionStage<T> work) {
    return work.toCompletableFuture().join();
  }
}
