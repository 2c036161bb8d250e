record Reading(String sensor, double temperature) {}
record Order(String customer, long cents) {}

Engine engine;
Pipeline pipeline, corrected;
Source<Reading, ?> source;
Instant noon;
ValueStream<String, Double> lowest;
