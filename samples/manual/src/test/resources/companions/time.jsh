record Order(String id) {}
record Payment(String orderId) {}

Pipeline pipeline;
Path input, lateFolder;
DataStream<Reading> readings;
DataStream<Order> orders;
DataStream<Payment> payments;
