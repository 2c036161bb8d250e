record Alert(String sensor) {}
interface Pager {
  void send(String idempotencyKey, List<Alert> alerts);
}

DataStream<Alert> alerts;
Pager pager;
Engine engine;
