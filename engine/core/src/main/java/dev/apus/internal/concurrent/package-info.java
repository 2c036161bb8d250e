/** Waiting for futures, and handing them to users. */
@NullMarked
package dev.apus.internal.concurrent;

import org.jspecify.annotations.NullMarked;
