/** Sorting the failures of users' code, and waiting for outages. */
@NullMarked
package dev.apus.internal.execution.failure;

import org.jspecify.annotations.NullMarked;
