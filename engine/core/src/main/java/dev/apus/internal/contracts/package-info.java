/** The lowest layer: what the public types need behind them. It has no runtime. */
@NullMarked
package dev.apus.internal.contracts;

import org.jspecify.annotations.NullMarked;
