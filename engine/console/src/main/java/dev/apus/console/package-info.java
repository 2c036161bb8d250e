/** A command line for an application's own jobs. Start at {@link dev.apus.console.JobConsole}. */
@NullMarked
package dev.apus.console;

import org.jspecify.annotations.NullMarked;
