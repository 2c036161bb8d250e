/** A real PostgreSQL server for tests and benchmarks. */
@NullMarked
package dev.apus.localpostgres;

import org.jspecify.annotations.NullMarked;
