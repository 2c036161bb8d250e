/** What the code of a step sees: its context, its inputs and outputs, its timers. */
@NullMarked
package dev.apus.function;

import org.jspecify.annotations.NullMarked;
