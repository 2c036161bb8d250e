/** SQL on the command line. Start at {@link SqlCommand}. */
@NullMarked
package dev.apus.sqlconsole;

import org.jspecify.annotations.NullMarked;
