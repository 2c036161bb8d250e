/** Event time: how records get their times, and when time is held to have passed. */
@NullMarked
package dev.apus.time;

import org.jspecify.annotations.NullMarked;
