/** Reading a job from its journal: past state, and copies. */
@NullMarked
package dev.apus.internal.drivers.archive;

import org.jspecify.annotations.NullMarked;
