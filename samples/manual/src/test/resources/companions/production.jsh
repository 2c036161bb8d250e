import dev.apus.dashboard.*;

record Customer(String name, long cents) {}

ValueSpec<Long> SPENT;
List<Customer> customers;
Pipeline pipeline;
Engine engine;
Job job;
