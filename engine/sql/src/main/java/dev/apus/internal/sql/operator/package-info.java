/**
 * The operators, as handlers on keyed state and timers. One that takes changes may get a row back
 * before it gets the row, so it keeps weights of any sign, and shows what is positive.
 */
@NullMarked
package dev.apus.internal.sql.operator;

import org.jspecify.annotations.NullMarked;
