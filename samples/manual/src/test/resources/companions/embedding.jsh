record Order(String customer, long cents) {}

Pipeline pipeline;
Engine engine;
Job job;
DataStream<Order> largeOrders;
Flow.Subscriber<Received<Order>> subscriber;
