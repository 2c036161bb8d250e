/** The soak test of a cluster: real processes on one PostgreSQL, under faults and traffic. */
@NullMarked
package dev.apus.soak.cluster;

import org.jspecify.annotations.NullMarked;
