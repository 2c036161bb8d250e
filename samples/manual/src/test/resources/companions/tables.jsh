import dev.apus.jdbc.*;

record Order(String id, String customer, long cents) {}
record Customer(String id, String region) {}
record Sale(String region, long cents) {}

Table<String, Order> orders;
Table<String, Customer> customers;
Table<String, Sale> best;
Job job;
Jdbc database;
