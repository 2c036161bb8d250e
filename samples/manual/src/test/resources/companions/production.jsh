import dev.apus.dashboard.*;

record Customer(String name, long cents) {}

ValueSpec<Long> SPENT;
KeyedStream<String, Customer> byCustomer;
KeyedState<String, Long> spent;
List<Customer> customers;
Pipeline pipeline;
Engine engine;
Job job;
Settings settings;
