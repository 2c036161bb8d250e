/** Seeing to it that a job runs in one place. */
@NullMarked
package dev.apus.internal.drivers.lock;

import org.jspecify.annotations.NullMarked;
