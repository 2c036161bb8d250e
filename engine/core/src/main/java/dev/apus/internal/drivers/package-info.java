/** What runs the protocol: the only threads, clocks and actors. */
@NullMarked
package dev.apus.internal.drivers;

import org.jspecify.annotations.NullMarked;
