package dev.apus.dashboard;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.apus.BadRecord;
import dev.apus.JobStatus;
import dev.apus.StepStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Writes what the page asks for each second. Its form is internal. Times are in milliseconds. */
final class StatusJson {
  private final JsonGenerator json;

  StatusJson(JsonGenerator json) {
    this.json = json;
  }

  /** A page that is paced by the server may ask again at once. */
  void writeState(Health health, Optional<Ending> ending, boolean isPaced) throws IOException {
    json.writeStringField("health", health.word());
    json.writeBooleanField("isPaced", isPaced);
    json.writeNumberField("now", System.currentTimeMillis());
    if (ending.isPresent()) {
      json.writeObjectFieldStart("ending");
      json.writeStringField("outcome", ending.get().outcome());
      json.writeStringField("cause", ending.get().cause());
      json.writeNumberField("time", ending.get().time().toEpochMilli());
      json.writeEndObject();
    }
  }

  /** Of the history, only what has come after the cursor of an earlier answer is written. */
  void writeFigures(MonitoredJob shown, String cursor) throws IOException {
    JobStatus status = shown.job().status();
    json.writeStringField("job", shown.job().name());
    json.writeNumberField("read", status.read());
    json.writeNumberField("results", status.results());
    json.writeNumberField("rejected", status.rejected());
    json.writeNumberField("late", status.late());
    json.writeNumberField("restarts", status.restarts());
    if (status.progress().isPresent()) {
      // With all its digits, since the last few rows of a large file would round to 1.
      json.writeNumberField("progress", status.progress().getAsDouble());
    }
    if (status.lastBackup().isPresent()) {
      json.writeNumberField("lastBackup", status.lastBackup().get().toEpochMilli());
    }
    json.writeStringField("flow", shown.recent().flow().name());
    array("slowSteps", shown.recent().slowSteps(), json::writeString);
    array("notices", status.notices(), notice -> json.writeString(Excerpt.of(notice)));
    array("blocked", status.blockedPartitions(), this::blocked);
    array("quiet", status.quietPartitions(), this::quiet);
    array("nodes", status.nodes(), this::node);
    array("outages", status.outages(), outage -> json.writeString(Excerpt.of(outage)));
    array("stalls", status.stalls(), stall -> json.writeString(Excerpt.of(stall)));
    array("steps", status.steps(), step -> step(step, status));
    array("rejections", status.recentRejections(), this::rejection);
    failure(status.lastFailure());
    shown.history().follow(status);
    history(shown.history().after(cursor));
  }

  private void blocked(JobStatus.BlockedPartition blocked) throws IOException {
    json.writeStartObject();
    partition(blocked.source(), blocked.partition(), blocked.since());
    json.writeStringField("reason", Excerpt.of(blocked.reason()));
    json.writeEndObject();
  }

  private void quiet(JobStatus.QuietPartition quiet) throws IOException {
    json.writeStartObject();
    partition(quiet.source(), quiet.partition(), quiet.since());
    json.writeEndObject();
  }

  private void partition(String source, String partition, Instant since) throws IOException {
    json.writeStringField("source", source);
    json.writeStringField("partition", Excerpt.of(partition));
    json.writeNumberField("since", since.toEpochMilli());
  }

  private void node(JobStatus.Node node) throws IOException {
    json.writeStartObject();
    json.writeStringField("address", node.address());
    json.writeStringField("build", Excerpt.of(node.build()));
    json.writeBooleanField("isHosting", node.isHosting());
    json.writeEndObject();
  }

  private void step(StepStatus step, JobStatus status) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", step.name());
    json.writeStringField("kind", step.kind().name());
    json.writeStringField("runsIn", step.runsIn());
    json.writeNumberField("parallelism", step.parallelism());
    json.writeNumberField("recordsIn", step.recordsIn());
    json.writeNumberField("recordsOut", step.recordsOut());
    json.writeNumberField("rejected", step.rejected());
    json.writeNumberField("journalBytes", step.journalBytes());
    json.writeNumberField("commits", step.commits());
    array("inputs", step.inputs(), this::input);
    Map<Integer, String> nodes = status.placement().getOrDefault(step.name(), Map.of());
    array("subtasks", new TreeMap<>(nodes).entrySet(), this::subtask);
    json.writeEndObject();
  }

  private void input(StepStatus.Input input) throws IOException {
    json.writeStartObject();
    json.writeStringField("step", input.step());
    json.writeStringField("output", input.output());
    json.writeStringField("routing", input.routing().name());
    json.writeEndObject();
  }

  private void subtask(Map.Entry<Integer, String> placed) throws IOException {
    json.writeStartObject();
    json.writeNumberField("index", placed.getKey());
    json.writeStringField("node", placed.getValue());
    json.writeEndObject();
  }

  private void rejection(JobStatus.Rejection rejection) throws IOException {
    BadRecord record = rejection.record();
    json.writeStartObject();
    json.writeNumberField("time", rejection.time().toEpochMilli());
    json.writeStringField("step", record.step());
    json.writeStringField("partition", Excerpt.of(record.partition()));
    // JavaScript's numbers would round a large one.
    json.writeStringField("offset", Long.toString(record.offset()));
    json.writeStringField("reason", Excerpt.of(record.reason()));
    json.writeStringField("text", record.text());
    json.writeEndObject();
  }

  private void failure(Optional<JobStatus.Failure> failure) throws IOException {
    if (failure.isPresent()) {
      json.writeObjectFieldStart("failure");
      json.writeNumberField("time", failure.get().time().toEpochMilli());
      json.writeStringField("message", Excerpt.of(failure.get().message()));
      json.writeEndObject();
    }
  }

  private void history(MetricsHistory.Increment part) throws IOException {
    json.writeObjectFieldStart("history");
    json.writeStringField("cursor", part.cursor());
    json.writeBooleanField("isWhole", part.isWhole());
    json.writeNumberField("capacity", MetricsHistory.CAPACITY);
    array("samples", part.samples(), this::sample);
    json.writeEndObject();
  }

  private void sample(MetricsHistory.Sample sample) throws IOException {
    json.writeStartObject();
    json.writeNumberField("time", sample.time().toEpochMilli());
    array("steps", sample.steps(), this::point);
    json.writeEndObject();
  }

  private void point(StepSample point) throws IOException {
    json.writeStartArray();
    for (double figure : point.inPageOrder()) {
      number(figure);
    }
    json.writeEndArray();
  }

  private void number(double value) throws IOException {
    if (Double.isFinite(value)) {
      json.writeNumber((float) value);
    } else {
      json.writeNull();
    }
  }

  private interface Element<T> {
    void write(T element) throws IOException;
  }

  private <T> void array(String name, Iterable<T> elements, Element<T> each) throws IOException {
    json.writeArrayFieldStart(name);
    for (T element : elements) {
      each.write(element);
    }
    json.writeEndArray();
  }
}
