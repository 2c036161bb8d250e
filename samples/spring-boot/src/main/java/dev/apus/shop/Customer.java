package dev.apus.shop;

/** A row of the ranking, and of its mirror. */
record Customer(String name, long cents) {}
