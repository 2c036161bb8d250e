/** For tests and benchmarks: a real PostgreSQL server, and the processes and network around it. */
@NullMarked
package dev.apus.localpostgres;

import org.jspecify.annotations.NullMarked;
