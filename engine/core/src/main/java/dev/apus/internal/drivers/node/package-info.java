/** One process's engine, and the handles of its jobs. */
@NullMarked
package dev.apus.internal.drivers.node;

import org.jspecify.annotations.NullMarked;
