/** Threads and futures. */
@NullMarked
package dev.apus.internal.drivers.concurrent;

import org.jspecify.annotations.NullMarked;
