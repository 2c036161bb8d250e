record Reading(String sensor, double temperature) {}

Pipeline pipeline;
Engine engine;
DataStream<Reading> readings;
KeyedStateView<String, Double> lows;
Flow.Subscriber<Optional<Double>> subscriber;
String token;

void respond(List<KeyValue<String, Double>> entries, Optional<String> next) {}
