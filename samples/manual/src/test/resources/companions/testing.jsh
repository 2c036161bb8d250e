import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.apus.testkit.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

record Reading(String sensor, double degrees) {}
static class Ride {
  static native Ride start(String id, Instant time);
  static native Ride end(String id, Instant time);
}

PipelineDriver driver;
Meters meters;
List<Reading> readings;
SourceStream<Ride> rides;
KeyedState<String, Instant> deadlines;
DataStream<String> alerts;
