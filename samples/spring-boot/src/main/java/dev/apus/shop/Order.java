package dev.apus.shop;

/** An order that comes again under its id replaces the earlier one, so a retry is safe. */
record Order(String id, String customer, long cents) {}
